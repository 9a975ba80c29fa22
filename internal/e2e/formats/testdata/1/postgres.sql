SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.audit_guard() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NEW.seq = COALESCE((SELECT MAX(seq) FROM audit), 0) + 1 THEN
            RETURN NEW;
        END IF;
    END IF;
    RAISE EXCEPTION 'the audit trail is append-only';
END
$$;
CREATE TABLE public.announced (
    rule text NOT NULL,
    entry_id bigint NOT NULL,
    sequence bigint NOT NULL,
    opened_at bigint NOT NULL,
    snoozed_until bigint NOT NULL,
    severity text NOT NULL
);
CREATE TABLE public.attempts (
    send_id bigint NOT NULL,
    number bigint NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    outcome text NOT NULL,
    status bigint NOT NULL,
    detail text NOT NULL,
    trace text NOT NULL,
    response bytea NOT NULL
);
CREATE TABLE public.audit (
    seq bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL,
    hash text NOT NULL
);
CREATE TABLE public.bulk_sends (
    bulk_id bigint NOT NULL,
    send_id bigint NOT NULL,
    action text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL
);
CREATE TABLE public.deliveries (
    rule text NOT NULL,
    channel text NOT NULL,
    sequence bigint NOT NULL,
    status text NOT NULL,
    headline text NOT NULL,
    at bigint NOT NULL,
    send_id bigint NOT NULL
);
CREATE TABLE public.destination_activity (
    destination text NOT NULL,
    minute_at bigint NOT NULL,
    attempts bigint NOT NULL,
    retries bigint NOT NULL,
    failures bigint NOT NULL
);
CREATE TABLE public.destinations (
    id text NOT NULL,
    gate text NOT NULL
);
CREATE TABLE public.entries (
    id bigint NOT NULL,
    cause text NOT NULL,
    kind text NOT NULL,
    source text NOT NULL,
    severity text NOT NULL,
    state text NOT NULL,
    title text NOT NULL,
    detail text NOT NULL,
    doing text NOT NULL,
    advice text NOT NULL,
    runbook text NOT NULL,
    link text NOT NULL,
    dismissible boolean NOT NULL,
    tally bigint NOT NULL,
    send_id bigint NOT NULL,
    caused_by bigint NOT NULL,
    quiet_until bigint NOT NULL,
    stale_at bigint NOT NULL,
    opened_at bigint NOT NULL,
    recurrences bigint DEFAULT 0 NOT NULL,
    taken_by text DEFAULT ''::text NOT NULL,
    taken_at bigint DEFAULT 0 NOT NULL,
    snoozed_until bigint DEFAULT 0 NOT NULL,
    closed_at bigint DEFAULT 0 NOT NULL,
    closed_by text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.entry_events (
    entry_id bigint NOT NULL,
    id bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    kind text NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.leases (
    name text NOT NULL,
    holder bigint NOT NULL,
    epoch bigint NOT NULL
);
CREATE TABLE public.lookups (
    send_id bigint NOT NULL,
    destination text NOT NULL,
    due_at bigint NOT NULL,
    until_at bigint NOT NULL,
    tries bigint NOT NULL
);
CREATE TABLE public.meta (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.pauses (
    kind text NOT NULL,
    source text NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    since_at bigint NOT NULL,
    until_at bigint NOT NULL
);
CREATE TABLE public.payloads (
    send_id bigint NOT NULL,
    digest bytea NOT NULL,
    envelope bytea NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE public.probe_checks (
    probe_id text NOT NULL,
    slot bigint NOT NULL,
    at bigint NOT NULL,
    detail text NOT NULL
);
CREATE TABLE public.probe_hours (
    probe_id text NOT NULL,
    at bigint NOT NULL,
    checks bigint NOT NULL,
    failed bigint NOT NULL,
    shaky bigint NOT NULL,
    latency_us bigint NOT NULL
);
CREATE TABLE public.probe_signals (
    id bigint NOT NULL,
    probe_id text NOT NULL,
    kind text NOT NULL,
    at bigint NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.probes (
    id text NOT NULL,
    fingerprint text NOT NULL,
    state text NOT NULL,
    since_at bigint NOT NULL,
    next_at bigint NOT NULL,
    paused boolean NOT NULL,
    passes bigint NOT NULL,
    failures bigint NOT NULL,
    setbacks bigint NOT NULL,
    refused boolean NOT NULL,
    passed_at bigint NOT NULL,
    failing_since bigint NOT NULL,
    recovered_at bigint NOT NULL,
    count_from bigint NOT NULL,
    started_at bigint NOT NULL,
    cert_subject text NOT NULL,
    cert_expires_at bigint NOT NULL,
    latest text NOT NULL,
    strip bytea NOT NULL,
    kept bigint NOT NULL,
    hour_at bigint NOT NULL,
    hour_checks bigint NOT NULL,
    hour_failed bigint NOT NULL,
    hour_shaky bigint NOT NULL,
    hour_latency_us bigint NOT NULL
);
CREATE TABLE public.replicas (
    id bigint NOT NULL,
    wants text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.rules (
    id text NOT NULL,
    notice text NOT NULL
);
CREATE TABLE public.schema_versions (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.schema_versions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.schema_versions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.send_counts (
    destination text NOT NULL,
    state text NOT NULL,
    lane bigint NOT NULL,
    n bigint NOT NULL
);
CREATE TABLE public.send_events (
    send_id bigint NOT NULL,
    id bigint NOT NULL,
    at bigint NOT NULL,
    last_at bigint NOT NULL,
    times bigint NOT NULL,
    kind text NOT NULL,
    actor text NOT NULL,
    text text NOT NULL,
    proves boolean NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE public.send_words (
    last_id bigint NOT NULL,
    first_id bigint NOT NULL,
    destination text NOT NULL,
    words text NOT NULL
);
CREATE TABLE public.sends (
    id bigint NOT NULL,
    destination text NOT NULL,
    key text NOT NULL,
    state text NOT NULL,
    version bigint NOT NULL,
    due_at bigint NOT NULL,
    metered boolean NOT NULL,
    limit_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    deadline_at bigint NOT NULL,
    attempt bigint NOT NULL,
    tries bigint NOT NULL,
    started_at bigint NOT NULL,
    report_by bigint NOT NULL,
    scope text NOT NULL,
    doubt_at bigint NOT NULL,
    doubt_scope text NOT NULL,
    unanswered boolean NOT NULL,
    permit boolean NOT NULL,
    refreshed boolean NOT NULL,
    decision text NOT NULL,
    decided_by text NOT NULL,
    updated_at bigint NOT NULL,
    notice boolean NOT NULL,
    summary text NOT NULL,
    labels text NOT NULL,
    link text NOT NULL,
    reason text NOT NULL,
    size bigint NOT NULL
);
CREATE TABLE public.sign_ins (
    digest text NOT NULL,
    name text NOT NULL,
    credential text NOT NULL,
    origin text NOT NULL,
    expires_at bigint NOT NULL,
    signed_out boolean DEFAULT false NOT NULL
);
INSERT INTO public.announced VALUES ('anything', 3771167422403845368, 1, 1798232756807, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771167422420300643, 1, 1798232756815, 0, 'warning');
INSERT INTO public.announced VALUES ('anything', 3771167422437197689, 1, 1798232756823, 0, 'warning');
INSERT INTO public.announced VALUES ('anything', 3771167422270011117, 1, 1798232756743, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771167422364358596, 1, 1798232756788, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771167422309576164, 1, 1798232756762, 0, 'critical');
INSERT INTO public.attempts VALUES (3771167422275997237, 1, 1798232756746, 1798232756754, 'sent', 200, 'Connected, request written, answered 200 OK.', '{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1.3}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167422303356049, 1, 1798232756759, 1798232756762, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.4,"ready_ms":0.4,"written_ms":0.4,"first_byte_ms":0.8}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167422327932370, 1, 1798232756771, 1798232756774, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.4,"ready_ms":0.4,"written_ms":0.5,"first_byte_ms":0.7}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167422345121504, 1, 1798232756779, 1798232756782, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.3,"ready_ms":0.4,"written_ms":0.4,"first_byte_ms":0.7}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167422359932864, 1, 1798232756786, 1798232756788, 'unsent', 408, 'Connected, request written, answered 408 Request Timeout.', '{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":0.6}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167422372201190, 1, 1798232756792, 1798232756794, 'refused', 402, 'Connected, request written, answered 402 Payment Required.', '{"connected_ms":0.1,"ready_ms":0.2,"written_ms":0.2,"first_byte_ms":0.6}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771167424798307800, 1, 1798232757951, 1798232757956, 'sent', 200, 'Connected, request written, answered 200 OK.', '{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.audit VALUES (1, 1798232756651, 'needsyou', 'config.changed', 'config:535401145f', '{"added":"alerts.anything, channels.ops, destinations.pay, probes.api, retention"}', 'de3557acd9ef0f75895bd5e36ed00fdfcb40f30175d83585ff422e10749a2c1f');
INSERT INTO public.audit VALUES (2, 1798232756743, 'needsyou', 'probe.refused', 'probe:api', '{"reason":"It answered 403 Forbidden."}', '97a87fde24fe7af8bfda37a25f3818760f732729c18e4d41fd639373cc6a9eed');
INSERT INTO public.audit VALUES (3, 1798232756743, 'needsyou', 'entry.raised', 'entry:38lf0p90ertnd', '{"kind":"probe","source":"api","title":"api is down"}', '17204846ebdc773449c35f85e59b2bfea8c6b84f565e49548c4b05f2ac9754f7');
INSERT INTO public.audit VALUES (4, 1798232756762, 'needsyou', 'send.uncertain', 'send:38lf0p91elh4h', '{"attempts":"1","cause":"http_500","destination":"pay","key":"uncertain","outcome":"unknown","status":"500"}', '55c8dd6f4a68bdd7d83f860cf544a2f86cc3fa3a18a8fec08f8f71adc9458c7e');
INSERT INTO public.audit VALUES (5, 1798232756762, 'needsyou', 'entry.raised', 'entry:38lf0p91kjbf4', '{"kind":"uncertain_send","send":"38lf0p91elh4h","source":"pay"}', '9b0ee3afbf4a244946be300fa31ead5b123f9654bcfb79ef52d4865d54cb18d9');
INSERT INTO public.audit VALUES (6, 1798232756774, 'needsyou', 'send.uncertain', 'send:38lf0p9263hei', '{"attempts":"1","cause":"http_500","destination":"pay","key":"decided","outcome":"unknown","status":"500"}', '208c34ff84889b69be21931eb02989eb4139e6cd953b38e594f5c36bbf11a94b');
INSERT INTO public.audit VALUES (7, 1798232756774, 'needsyou', 'entry.raised', 'entry:38lf0p92cmd30', '{"kind":"uncertain_send","send":"38lf0p9263hei","source":"pay"}', 'a8cb481b78c552af549482cd60fbde70a183585c81f79699922c51caadfd8c91');
INSERT INTO public.audit VALUES (8, 1798232756782, 'needsyou', 'send.uncertain', 'send:38lf0p92mg3n0', '{"attempts":"1","cause":"http_500","destination":"pay","key":"proved","outcome":"unknown","status":"500"}', '995e88ecfc405160ffebbd4d9b0565925208ff7b6f3faf57c3384843b350edd5');
INSERT INTO public.audit VALUES (9, 1798232756782, 'needsyou', 'entry.raised', 'entry:38lf0p92suoik', '{"kind":"uncertain_send","send":"38lf0p92mg3n0","source":"pay"}', '9eeeaddbb2f54abc9af0fd5655c09c282f13fffb0f5416de84cb3a85568350d6');
INSERT INTO public.audit VALUES (10, 1798232756788, 'needsyou', 'send.stalled', 'send:38lf0p934k3u0', '{"attempts":"1","cause":"http_408","destination":"pay","key":"stalled","outcome":"unsent","status":"408"}', 'a2f99c48cf6b4c6b8e704e7dd743488f8216ef82a6d0bd2d8d2be64b902fbdfd');
INSERT INTO public.audit VALUES (11, 1798232756788, 'needsyou', 'entry.raised', 'entry:38lf0p938r5u4', '{"kind":"stalled_send","send":"38lf0p934k3u0","source":"pay"}', '03b873bc58bd0be943715bd1acfc6691ea7eee3817d59ba6f5a9eec00e1dc9a7');
INSERT INTO public.audit VALUES (12, 1798232756794, 'needsyou', 'send.refused', 'send:38lf0p93gagn6', '{"attempts":"1","cause":"http_402","destination":"pay","key":"refused","outcome":"refused","status":"402"}', 'd9b8c465aea136140c16001d76d968ea933d7eed306d48cdd32bafc2527b9615');
INSERT INTO public.audit VALUES (13, 1798232756797, 'local', 'send.decided', 'send:38lf0p9263hei', '{"action":"cancel","attempts":"1","destination":"pay","in_doubt":"true","key":"decided","note":"Refunded instead.","was":"uncertain"}', 'a2bf84d33e144fa0cd3ef103d80926521f30ecb93690c28798c72ea6a1963fef');
INSERT INTO public.audit VALUES (14, 1798232756797, 'local', 'entry.resolved', 'entry:38lf0p92cmd30', '{"kind":"uncertain_send","note":"local cancelled it.","send":"38lf0p9263hei","source":"pay"}', '20420ea32d24f1a97c090b86aab0f54f580c862459c0232083c23b76792da3c7');
INSERT INTO public.audit VALUES (15, 1798232756801, 'needsyou', 'entry.drained', 'entry:38lf0p92suoik', '{"kind":"uncertain_send","note":"The send is now sent.","send":"38lf0p92mg3n0","source":"pay"}', '8f2ec453809298ad434d28f5deca2bb0f370980d19511c1fd3e968958ba484b0');
INSERT INTO public.audit VALUES (16, 1798232756801, 'needsyou', 'send.proved', 'send:38lf0p92mg3n0', '{"attempts":"1","by":"receipt","destination":"pay","key":"proved","was":"uncertain"}', '15599058503f2575c71070ba2d5e2ae3fa48d41c97c5aff7ef6a0c2362479ae3');
INSERT INTO public.audit VALUES (17, 1798232756805, 'needsyou', 'send.refused', 'send:38lf0p94asoet', '{"destination":"pay","key":"blocked","rule":"blocked"}', 'ec1bff286d746f9257babd1ca74f8a25453c5e675fcc6e836dbcb3fa03ae8ed6');
INSERT INTO public.audit VALUES (18, 1798232756807, 'needsyou', 'send.missed', 'send:38lf0p94ea8j8', '{"destination":"pay","key":"missed"}', '4b2fc3bd4541902db869903dac4d245d89b74522441b6e2986f35a6eafe27da7');
INSERT INTO public.audit VALUES (19, 1798232756807, 'needsyou', 'entry.raised', 'entry:38lf0p94eg77o', '{"kind":"destination","source":"pay","title":"pay missed 1 send"}', '607c05fd491ec587f006385d6ba825f9fe350329a8652275218502855d851914');
INSERT INTO public.audit VALUES (20, 1798232756815, 'local', 'destination.paused', 'destination:pay', '{"reason":"Maintenance"}', 'a98a0cd2fe38603227505bdc1b03cf0f86b1d6f9ae20ff0078fac99807ba44a4');
INSERT INTO public.audit VALUES (21, 1798232756815, 'needsyou', 'entry.raised', 'entry:38lf0p94u6cr3', '{"kind":"destination","source":"pay","title":"pay is paused"}', '968e26ff6cd44f86af99d105e0c9b3df2572a193a491073553613bcd092f32f1');
INSERT INTO public.audit VALUES (22, 1798232756823, 'local', 'entry.raised', 'entry:38lf0p95ea1rp', '{"kind":"external","source":"local","title":"Disk is nearly full"}', '87f9b0a68b0e31ddf5fa0bc4f6ba12bb7eb0e354d199509b6bc6eb826edd64d9');
INSERT INTO public.audit VALUES (23, 1798232756826, 'local', 'entry.taken', 'entry:38lf0p95ea1rp', '{"kind":"external","source":"local","title":"Disk is nearly full"}', '8ad972b98762b3b2b10c0fac5b9e93d3c2a8b85ee0022529d1398144e33767a1');
INSERT INTO public.audit VALUES (24, 1798232756828, 'local', 'entry.noted', 'entry:38lf0p95ea1rp', '{"kind":"external","note":"Clearing old logs.","source":"local","title":"Disk is nearly full"}', '8309fb65b56515a4a06f38d4990b410312f2b33e764ca441b8ac750eab1ec042');
INSERT INTO public.audit VALUES (25, 1798232757942, 'needsyou', 'alert.fired', 'rule:anything', '{"channels":"ops","count":"6","sequence":"1"}', '266b9af889d5a4d8bcea2820c16b4b28c63791de9e5ac708a0f0c6b1073945cf');
INSERT INTO public.deliveries VALUES ('anything', 'ops', 1, 'firing', 'Needs you: api is down, and 5 more', 1798232757949, 3771167424798307800);
INSERT INTO public.destinations VALUES ('pay', '{"budget":{"at":"2026-12-25T21:05:56.792Z","earned":[0.6,0,0,0,0,0,0,0,0,0]},"credentials":"a86f2155e9","refusals":1,"last_failure":"Connected, request written, answered 402 Payment Required.","minute":{"at":"2026-12-25T21:05:00Z","attempts":6,"retries":0,"failures":5}}');
INSERT INTO public.destinations VALUES ('channel:ops', '{"budget":{"at":"2026-12-25T21:05:57.951Z","earned":[0.1,0,0,0,0,0,0,0,0,0]},"credentials":"c5c45df565","minute":{"at":"2026-12-25T21:05:00Z","attempts":1,"retries":0,"failures":0}}');
INSERT INTO public.entries VALUES (3771167422309576164, 'send:38lf0p91elh4h', 'uncertain_send', 'pay', 'critical', 'open', 'May have arrived: Charge £42 «uncertain»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771167422303356049, 0, 0, 0, 1798232756762, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771167422364358596, 'send:38lf0p934k3u0', 'stalled_send', 'pay', 'critical', 'open', 'Did not arrive: Charge £42 «stalled»', 'It reached the limit of 1 attempt.', 'Retrying has stopped.', 'Send it again once the cause is mended, or cancel it.', '', '', false, 0, 3771167422359932864, 0, 0, 0, 1798232756788, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771167422334841952, 'send:38lf0p9263hei', 'uncertain_send', 'pay', 'critical', 'resolved', 'May have arrived: Charge £42 «decided»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771167422327932370, 0, 0, 0, 1798232756774, 0, '', 0, 0, 1798232756797, 'local');
INSERT INTO public.entries VALUES (3771167422351893076, 'send:38lf0p92mg3n0', 'uncertain_send', 'pay', 'critical', 'drained', 'May have arrived: Charge £42 «proved»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771167422345121504, 0, 0, 0, 1798232756782, 0, '', 0, 0, 1798232756801, 'needsyou');
INSERT INTO public.entries VALUES (3771167422403845368, 'missed:pay', 'destination', 'pay', 'critical', 'open', 'pay missed 1 send', '1 send expired unsent. The latest has the key missed.', 'A missed send is never sent, not even by a person.', 'Follow them up another way if they still matter. Then dismiss this.', '', '', true, 1, 0, 0, 0, 0, 1798232756807, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771167422420300643, 'destination:pay', 'destination', 'pay', 'warning', 'open', 'pay is paused', 'The destination was paused by local: Maintenance.', 'Its sends stay queued until somebody resumes it.', 'Resume the destination when it is ready.', '', '', false, 0, 0, 0, 0, 0, 1798232756815, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771167422437197689, 'external:local:disk', 'external', 'local', 'warning', 'open', 'Disk is nearly full', '', 'This entry drains when the system that raised it clears it.', 'Deal with it there. If that system will never clear it, dismiss it.', '', '', true, 0, 0, 0, 0, 0, 1798232756823, 0, 'local', 1798232756826, 0, 0, '');
INSERT INTO public.entries VALUES (3771167422270011117, 'probe:api', 'probe', 'api', 'critical', 'open', 'api is down', 'Tried GET http://127.0.0.1:33669 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 21:05:56 UTC, and has failed 2 checks in a row.', 'It is checked every 30 s, and this entry drains once it has passed 2 checks in a row.', 'Find out why it fails. If this is planned work, pause the probe.', '', '', false, 0, 0, 0, 0, 0, 1798232756743, 0, '', 0, 0, 0, '');
INSERT INTO public.entry_events VALUES (3771167422270011117, 3771167422270011118, 1798232756743, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422309576164, 3771167422309576165, 1798232756762, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422334841952, 3771167422334841953, 1798232756774, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422351893076, 3771167422351893077, 1798232756782, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422364358596, 3771167422364358597, 1798232756788, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422334841952, 3771167422383104153, 1798232756797, 'local', 'resolved', 'local cancelled it.');
INSERT INTO public.entry_events VALUES (3771167422351893076, 3771167422391421003, 1798232756801, 'needsyou', 'drained', 'The send is now sent.');
INSERT INTO public.entry_events VALUES (3771167422403845368, 3771167422403845369, 1798232756807, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422420300643, 3771167422420300644, 1798232756815, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422437197689, 3771167422437319982, 1798232756823, 'local', 'raised', '');
INSERT INTO public.entry_events VALUES (3771167422437197689, 3771167422443225413, 1798232756826, 'local', 'taken', '');
INSERT INTO public.entry_events VALUES (3771167422437197689, 3771167422447458442, 1798232756828, 'local', 'noted', 'Clearing old logs.');
INSERT INTO public.leases VALUES ('destination:pay', 4268161325032089641, 1);
INSERT INTO public.leases VALUES ('retention', 4268161325032089641, 1);
INSERT INTO public.leases VALUES ('alerts', 0, 2);
INSERT INTO public.leases VALUES ('destination:channel:ops', 0, 2);
INSERT INTO public.leases VALUES ('probes', 0, 2);
INSERT INTO public.meta VALUES ('configuration_parts', '{"alerts.anything":"3229bbd433","channels.ops":"3cc25c0b82","destinations.pay":"d89b37b613","probes.api":"88eadf50d7","retention":"669cf96756"}');
INSERT INTO public.meta VALUES ('newest_configuration', '"535401145f"');
INSERT INTO public.meta VALUES ('probes_checked_at', '"2026-12-25T21:05:56.864Z"');
INSERT INTO public.meta VALUES ('alive_at', '"2026-12-25T21:06:04.658Z"');
INSERT INTO public.pauses VALUES ('destination', 'pay', 'Maintenance', 'local', 1798232756815, 0);
INSERT INTO public.payloads VALUES (3771167422275997237, '\xc06cfa84da4a52cda84331863d83e231a0b66a60fbe8ffeca68c3307a5e5dd8d', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a2273656e74227d');
INSERT INTO public.payloads VALUES (3771167422303356049, '\x4f2d0ade6367713e4a186bc5db7c6ee6578cb9655d4e05036c72cafffe10f9e3', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a2022756e6365727461696e227d');
INSERT INTO public.payloads VALUES (3771167422327932370, '\xf6d5c1bbc351736f9502b3aa49f4afa7864115d776c178a60879c5351bb3b1b6', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202264656369646564227d');
INSERT INTO public.payloads VALUES (3771167422345121504, '\xd67e7ea0b3e473127e75b23828827ffa7093d762545582367f56bd2cbc09d5ee', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202270726f766564227d');
INSERT INTO public.payloads VALUES (3771167422359932864, '\x2f5a10854160f055744e3f8fca536e4d83f3eef9864880d3ffdd5a2487891214', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a20227374616c6c6564227d');
INSERT INTO public.payloads VALUES (3771167422372201190, '\x1f109f02e4f09d6c57104fdff5b2c847ab24e09d061e33dc0b3fa23cb90317af', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202272656675736564227d');
INSERT INTO public.payloads VALUES (3771167422400061917, '\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', '\x7b7d', '\x');
INSERT INTO public.payloads VALUES (3771167422403650152, '\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', '\x7b7d', '\x');
INSERT INTO public.payloads VALUES (3771167422430834236, '\xef64c255931f1567ba9e1d383bdbc9c5209fb818585a6e74249366476d200043', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6f637465742d73747265616d227d', '\xff00fe');
INSERT INTO public.payloads VALUES (3771167424798307800, '\x462dfdec8d2055a94a365d1f9e6f71fe700b6aac255f1a70f72d07a826a26e09', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b2272756c65223a22616e797468696e67222c227469746c65223a22616e797468696e67222c22746872656164223a22616e797468696e672f33386c6630706262637066626b222c2273657175656e6365223a312c22737461747573223a22666972696e67222c226f63636173696f6e223a226669726564222c226174223a22323032362d31322d32355432313a30353a35372e3934325a222c2266697265645f6174223a22323032362d31322d32355432313a30353a35372e3934325a222c22636f756e74223a362c226e6577223a362c227365745f6173696465223a302c22656e7472696573223a5b7b226964223a2233386c66307039306572746e64222c226b696e64223a2270726f6265222c22736f75726365223a22617069222c227365766572697479223a22637269746963616c222c227469746c65223a2261706920697320646f776e222c2264657461696c223a2254726965642047455420687474703a2f2f3132372e302e302e313a333336363920283120617474656d7074292e20497420616e7377657265642034303320466f7262696464656e2e20497420686173206265656e206661696c696e672073696e63652032352044656320323032362032313a30353a3536205554432c20616e6420686173206661696c6564203220636865636b7320696e206120726f772e222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3734335a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c66307039316b6a626634222c226b696e64223a22756e6365727461696e5f73656e64222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a224d6179206861766520617272697665643a2043686172676520c2a3343220c2ab756e6365727461696ec2bb222c2264657461696c223a22436f6e6e65637465642c2072657175657374207772697474656e2c20616e7377657265642035303020496e7465726e616c20536572766572204572726f722e222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3736325a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c66307039333872357534222c226b696e64223a227374616c6c65645f73656e64222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a22446964206e6f74206172726976653a2043686172676520c2a3343220c2ab7374616c6c6564c2bb222c2264657461696c223a224974207265616368656420746865206c696d6974206f66203120617474656d70742e222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3738385a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c6630703934656737376f222c226b696e64223a2264657374696e6174696f6e222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a22706179206d697373656420312073656e64222c2264657461696c223a22312073656e64206578706972656420756e73656e742e20546865206c61746573742068617320746865206b6579206d69737365642e222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3830375a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c66307039347536637233222c226b696e64223a2264657374696e6174696f6e222c22736f75726365223a22706179222c227365766572697479223a227761726e696e67222c227469746c65223a2270617920697320706175736564222c2264657461696c223a225468652064657374696e6174696f6e2077617320706175736564206279206c6f63616c3a204d61696e74656e616e63652e222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3831355a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c66307039356561317270222c226b696e64223a2265787465726e616c222c22736f75726365223a226c6f63616c222c227365766572697479223a227761726e696e67222c227469746c65223a224469736b206973206e6561726c792066756c6c222c2264657461696c223a22222c226f70656e65645f6174223a22323032362d31322d32355432313a30353a35362e3832335a222c2274616b656e5f6279223a226c6f63616c222c226e6577223a747275652c2275726c223a22227d5d2c2275726c223a22222c2261756469745f68656164223a2232343a38333039666236356235363531356134613036663338643439393062343130333132663262333365373634636134343162386163373530656162316563303432227d');
INSERT INTO public.probe_checks VALUES ('api', 1, 1798232756693, '{"at":"2026-12-25T21:05:56.693Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":1.3,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":1.3,"trace":{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.2}}]}');
INSERT INTO public.probe_checks VALUES ('api', 2, 1798232756813, '{"at":"2026-12-25T21:05:56.813Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":0.8,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":0.8,"trace":{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":0.6}}]}');
INSERT INTO public.probes VALUES ('api', '88eadf50d7', 'down', 1798232756743, 1798232786813, false, 0, 2, 0, true, 0, 1798232756693, 0, 0, 0, '', 0, '{"at":"2026-12-25T21:05:56.813Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":0.8,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":0.8,"trace":{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":0.6}}]}', '\x6b2edab43fa66666666b2edab43f4ccccd66', 2, 1798232400000, 2, 2, 0, 0);
INSERT INTO public.rules VALUES ('anything', '{"rule":"anything","title":"anything","thread":"anything/38lf0pbbcpfbk","sequence":1,"status":"firing","occasion":"fired","at":"2026-12-25T21:05:57.942Z","fired_at":"2026-12-25T21:05:57.942Z","count":6,"new":6,"set_aside":0,"entries":[{"id":"38lf0p90ertnd","kind":"probe","source":"api","severity":"critical","title":"api is down","detail":"Tried GET http://127.0.0.1:33669 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 21:05:56 UTC, and has failed 2 checks in a row.","opened_at":"2026-12-25T21:05:56.743Z","new":true,"url":""},{"id":"38lf0p91kjbf4","kind":"uncertain_send","source":"pay","severity":"critical","title":"May have arrived: Charge £42 «uncertain»","detail":"Connected, request written, answered 500 Internal Server Error.","opened_at":"2026-12-25T21:05:56.762Z","new":true,"url":""},{"id":"38lf0p938r5u4","kind":"stalled_send","source":"pay","severity":"critical","title":"Did not arrive: Charge £42 «stalled»","detail":"It reached the limit of 1 attempt.","opened_at":"2026-12-25T21:05:56.788Z","new":true,"url":""},{"id":"38lf0p94eg77o","kind":"destination","source":"pay","severity":"critical","title":"pay missed 1 send","detail":"1 send expired unsent. The latest has the key missed.","opened_at":"2026-12-25T21:05:56.807Z","new":true,"url":""},{"id":"38lf0p94u6cr3","kind":"destination","source":"pay","severity":"warning","title":"pay is paused","detail":"The destination was paused by local: Maintenance.","opened_at":"2026-12-25T21:05:56.815Z","new":true,"url":""},{"id":"38lf0p95ea1rp","kind":"external","source":"local","severity":"warning","title":"Disk is nearly full","detail":"","opened_at":"2026-12-25T21:05:56.823Z","taken_by":"local","new":true,"url":""}],"url":"","audit_head":"24:8309fb65b56515a4a06f38d4990b410312f2b33e764ca441b8ac750eab1ec042"}');
INSERT INTO public.schema_versions VALUES (1, 0, true, '2026-12-25 21:05:56.472562');
INSERT INTO public.schema_versions VALUES (2, 1, true, '2026-12-25 21:05:56.508891');
INSERT INTO public.send_counts VALUES ('pay', 'sending', 7, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sent', 15, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 8, -1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 8, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 15, -2);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 15, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 2, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 9, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 5, 2);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 14, -1);
INSERT INTO public.send_counts VALUES ('pay', 'stalled', 14, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 6, 1);
INSERT INTO public.send_counts VALUES ('pay', 'refused', 12, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 12, 0);
INSERT INTO public.send_counts VALUES ('pay', 'cancelled', 5, 1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 5, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sent', 9, 1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 9, 0);
INSERT INTO public.send_counts VALUES ('pay', 'refused', 10, 1);
INSERT INTO public.send_counts VALUES ('pay', 'missed', 6, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 9, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'queued', 7, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'queued', 2, -1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sending', 2, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sending', 13, -1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sent', 13, 1);
INSERT INTO public.send_events VALUES (3771167422303356049, 3771167422309576163, 1798232756762, 1798232756762, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771167422327932370, 3771167422334741096, 1798232756774, 1798232756774, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771167422345121504, 3771167422351893075, 1798232756782, 1798232756782, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771167422359932864, 3771167422364358595, 1798232756788, 1798232756788, 1, 'stalled', 'needsyou', 'It reached the limit of 1 attempt.', false, '\x');
INSERT INTO public.send_events VALUES (3771167422327932370, 3771167422383104152, 1798232756797, 1798232756797, 1, 'decision', 'local', 'local cancelled it.', false, '\x526566756e64656420696e73746561642e');
INSERT INTO public.send_events VALUES (3771167422345121504, 3771167422391242375, 1798232756801, 1798232756801, 1, 'receipt', 'needsyou', 'The provider sent a receipt. That proves that it arrived.', true, '\x7b226b6579223a202270726f766564222c202270616964223a20747275657d');
INSERT INTO public.send_events VALUES (3771167422403650152, 3771167422403845367, 1798232756807, 1798232756807, 1, 'missed', 'needsyou', 'It expired before it could be sent.', false, '\x');
INSERT INTO public.send_words VALUES (3771167422430834236, 3771167422275997237, 'pay', 'sent
uncertain
charge £42 «uncertain»
order=uncertain
decided
charge £42 «decided»
order=decided
proved
charge £42 «proved»
order=proved
stalled
charge £42 «stalled»
order=stalled
refused
charge £42 «refused»
order=refused
blocked
blocked=yes
missed
queued
');
INSERT INTO public.send_words VALUES (3771167424798307800, 3771167424798307800, 'channel:ops', 'anything/38lf0pbbcpfbk/1
anything: 6 open entries');
INSERT INTO public.sends VALUES (3771167422275997237, 'pay', 'sent', 'sent', 3, 1798232757471, false, 0, 0, 1798236356746, 1, 1, 1798232756746, 1798232816746, '', 0, '', false, false, false, '', '', 1798232756754, false, '', '', '', 'Connected, request written, answered 200 OK.', 49);
INSERT INTO public.sends VALUES (3771167422303356049, 'pay', 'uncertain', 'uncertain', 3, 1798232757234, false, 0, 0, 1798236356759, 1, 1, 1798232756759, 1798232816759, '', 1798232756759, '', true, false, false, '', '', 1798232756762, false, 'Charge £42 «uncertain»', '{"order":"uncertain"}', '', 'Connected, request written, answered 500 Internal Server Error.', 55);
INSERT INTO public.sends VALUES (3771167422359932864, 'pay', 'stalled', 'stalled', 3, 1798232757599, false, 0, 0, 1798236356786, 1, 1, 1798232756786, 1798232816786, '', 0, '', false, false, false, '', '', 1798232756788, false, 'Charge £42 «stalled»', '{"order":"stalled"}', '', 'It reached the limit of 1 attempt.', 53);
INSERT INTO public.sends VALUES (3771167422372201190, 'pay', 'refused', 'refused', 3, 1798232757309, false, 0, 0, 1798236356792, 1, 1, 1798232756792, 1798232816792, '', 0, '', false, false, false, '', '', 1798232756794, false, 'Charge £42 «refused»', '{"order":"refused"}', '', 'Connected, request written, answered 402 Payment Required.', 53);
INSERT INTO public.sends VALUES (3771167422327932370, 'pay', 'decided', 'cancelled', 4, 1798232756818, false, 0, 0, 1798236356771, 1, 1, 1798232756771, 1798232816771, '', 1798232756771, '', true, false, false, 'cancel', 'local', 1798232756797, false, 'Charge £42 «decided»', '{"order":"decided"}', '', 'local cancelled it.', 53);
INSERT INTO public.sends VALUES (3771167422345121504, 'pay', 'proved', 'sent', 4, 1798232757649, false, 0, 0, 1798236356779, 1, 1, 1798232756779, 1798232816779, '', 0, '', false, false, false, '', '', 1798232756801, false, 'Charge £42 «proved»', '{"order":"proved"}', '', 'A receipt from the provider proves that it arrived.', 52);
INSERT INTO public.sends VALUES (3771167422400061917, 'pay', 'blocked', 'refused', 1, 1798232756805, false, 0, 0, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798232756805, false, '', '{"blocked":"yes"}', '', 'The house rule "blocked" refused it: labels.blocked is "yes".', 2);
INSERT INTO public.sends VALUES (3771167422403650152, 'pay', 'missed', 'missed', 1, 1798232756807, false, 0, 1577836800000, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798232756807, false, '', '', '', 'It expired before it could be sent.', 2);
INSERT INTO public.sends VALUES (3771167422430834236, 'pay', 'queued', 'queued', 1, 1798232756820, false, 0, 0, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798232756820, false, '', '', '', '', 46);
INSERT INTO public.sends VALUES (3771167424798307800, 'channel:ops', 'anything/38lf0pbbcpfbk/1', 'sent', 3, 1798232758349, false, 0, 0, 0, 1, 1, 1798232757951, 1798232802951, '', 0, '', false, false, false, '', '', 1798232757956, true, 'anything: 6 open entries', '', '', 'Connected, request written, answered 200 OK.', 1854);
SELECT pg_catalog.setval('public.schema_versions_id_seq', 2, true);
ALTER TABLE ONLY public.announced
    ADD CONSTRAINT announced_pkey PRIMARY KEY (rule, entry_id);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (send_id, number);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.bulk_sends
    ADD CONSTRAINT bulk_sends_pkey PRIMARY KEY (bulk_id, send_id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (rule, channel, sequence);
ALTER TABLE ONLY public.destination_activity
    ADD CONSTRAINT destination_activity_pkey PRIMARY KEY (destination, minute_at);
ALTER TABLE ONLY public.destinations
    ADD CONSTRAINT destinations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.entry_events
    ADD CONSTRAINT entry_events_pkey PRIMARY KEY (entry_id, id);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.lookups
    ADD CONSTRAINT lookups_pkey PRIMARY KEY (send_id);
ALTER TABLE ONLY public.meta
    ADD CONSTRAINT meta_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (kind, source);
ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (send_id);
ALTER TABLE ONLY public.probe_checks
    ADD CONSTRAINT probe_checks_pkey PRIMARY KEY (probe_id, slot);
ALTER TABLE ONLY public.probe_hours
    ADD CONSTRAINT probe_hours_pkey PRIMARY KEY (probe_id, at);
ALTER TABLE ONLY public.probe_signals
    ADD CONSTRAINT probe_signals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.probes
    ADD CONSTRAINT probes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schema_versions
    ADD CONSTRAINT schema_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.send_counts
    ADD CONSTRAINT send_counts_pkey PRIMARY KEY (destination, state, lane);
ALTER TABLE ONLY public.send_events
    ADD CONSTRAINT send_events_pkey PRIMARY KEY (send_id, id);
ALTER TABLE ONLY public.send_words
    ADD CONSTRAINT send_words_pkey PRIMARY KEY (last_id);
ALTER TABLE ONLY public.sends
    ADD CONSTRAINT sends_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (digest);
CREATE INDEX audit_by_action ON public.audit USING btree (action, seq);
CREATE INDEX audit_by_actor ON public.audit USING btree (actor, seq);
CREATE INDEX audit_by_actor_and_action ON public.audit USING btree (actor, action, seq);
CREATE INDEX audit_by_subject ON public.audit USING btree (subject, seq);
CREATE INDEX audit_by_time ON public.audit USING btree (at, seq);
CREATE INDEX bulk_sends_by_send ON public.bulk_sends USING btree (send_id);
CREATE INDEX deliveries_by_channel ON public.deliveries USING btree (channel, send_id);
CREATE INDEX deliveries_by_rule ON public.deliveries USING btree (rule, send_id);
CREATE INDEX entries_by_cause ON public.entries USING btree (cause, closed_at);
CREATE INDEX entries_by_closing ON public.entries USING btree (closed_at, id, kind, source, severity) WHERE (closed_at > 0);
CREATE INDEX entries_by_parent ON public.entries USING btree (caused_by) WHERE (caused_by > 0);
CREATE INDEX entries_by_staleness ON public.entries USING btree (stale_at) WHERE (stale_at > 0);
CREATE INDEX entries_by_state ON public.entries USING btree (state, id);
CREATE INDEX entries_inbox ON public.entries USING btree (state, caused_by, kind, source, severity, opened_at, id, snoozed_until, send_id, dismissible, taken_by, quiet_until, recurrences) WHERE (state = 'open'::text);
CREATE UNIQUE INDEX entries_one_open ON public.entries USING btree (cause) WHERE (state = 'open'::text);
CREATE INDEX lookups_due ON public.lookups USING btree (destination, due_at);
CREATE INDEX probes_by_state ON public.probes USING btree (state, id);
CREATE INDEX send_words_by_age ON public.send_words USING btree (first_id);
CREATE UNIQUE INDEX sends_by_key ON public.sends USING btree (key, destination);
CREATE INDEX sends_by_state ON public.sends USING btree (destination, state, id);
CREATE INDEX sends_due ON public.sends USING btree (destination, metered, due_at, id) WHERE (state = 'queued'::text);
CREATE INDEX sends_limited ON public.sends USING btree (destination, metered, limit_at, due_at) WHERE (limit_at > 0);
CREATE INDEX sign_ins_by_name ON public.sign_ins USING btree (name, origin);
CREATE TRIGGER audit_no_change BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit FOR EACH STATEMENT EXECUTE FUNCTION public.audit_guard();
CREATE TRIGGER audit_only_append BEFORE INSERT ON public.audit FOR EACH ROW EXECUTE FUNCTION public.audit_guard();
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.bulk_sends
    ADD CONSTRAINT bulk_sends_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entry_events
    ADD CONSTRAINT entry_events_entry_id_fkey FOREIGN KEY (entry_id) REFERENCES public.entries(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.lookups
    ADD CONSTRAINT lookups_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.probe_checks
    ADD CONSTRAINT probe_checks_probe_id_fkey FOREIGN KEY (probe_id) REFERENCES public.probes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.probe_hours
    ADD CONSTRAINT probe_hours_probe_id_fkey FOREIGN KEY (probe_id) REFERENCES public.probes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.send_events
    ADD CONSTRAINT send_events_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
