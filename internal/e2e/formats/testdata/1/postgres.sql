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
    send_id bigint NOT NULL,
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
INSERT INTO public.announced VALUES ('anything', 3771155970477229452, 1, 1798227296103, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771155970506910090, 1, 1798227296117, 0, 'warning');
INSERT INTO public.announced VALUES ('anything', 3771155970531973837, 1, 1798227296129, 0, 'warning');
INSERT INTO public.announced VALUES ('anything', 3771155970269624184, 1, 1798227296004, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771155970404342357, 1, 1798227296068, 0, 'critical');
INSERT INTO public.announced VALUES ('anything', 3771155970301865394, 1, 1798227296019, 0, 'critical');
INSERT INTO public.attempts VALUES (3771155970230265255, 1, 1798227295990, 1798227295996, 'sent', 200, 'Connected, request written, answered 200 OK.', '{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155970265250775, 1, 1798227296005, 1798227296019, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1.1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155970330738760, 1, 1798227296035, 1798227296040, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.4,"first_byte_ms":1.2}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155970362390273, 1, 1798227296050, 1798227296055, 'unknown', 500, 'Connected, request written, answered 500 Internal Server Error.', '{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155970393283752, 1, 1798227296065, 1798227296068, 'unsent', 408, 'Connected, request written, answered 408 Request Timeout.', '{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155970419106925, 1, 1798227296076, 1798227296082, 'refused', 402, 'Connected, request written, answered 402 Payment Required.', '{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.3,"first_byte_ms":1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.attempts VALUES (3771155972801117796, 1, 1798227297213, 1798227297217, 'sent', 200, 'Connected, request written, answered 200 OK.', '{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.1}', '\x7b226964223a2263685f31227d');
INSERT INTO public.audit VALUES (1, 1798227295908, 'needsyou', 'config.changed', 'config:7324e562ad', '{"added":"alerts.anything, channels.ops, destinations.pay, probes.api, retention"}', 'cfd9df91091009931532cf5bfe4879b60ef0071c8f5d0cfaf33f80c06ce4e167');
INSERT INTO public.audit VALUES (2, 1798227296004, 'needsyou', 'probe.refused', 'probe:api', '{"reason":"It answered 403 Forbidden."}', 'ab91bc75190e7ef5899af6b3f1415cf38f92e02a2d9569679ff4b399dd76b929');
INSERT INTO public.audit VALUES (3, 1798227296004, 'needsyou', 'entry.raised', 'entry:38lembvg87dro', '{"kind":"probe","source":"api","title":"api is down"}', '2c77fec8c920620358f9cbf38fbf259ac625fcfc97b8e6d6312d2464ee0c280d');
INSERT INTO public.audit VALUES (4, 1798227296019, 'needsyou', 'send.uncertain', 'send:38lembvg41uun', '{"attempts":"1","cause":"http_500","destination":"pay","key":"uncertain","outcome":"unknown","status":"500"}', 'c8e03419bb0bda22c3dc3bd5d815aa54a74245c0b90e0fb072b0fefb424b847e');
INSERT INTO public.audit VALUES (5, 1798227296019, 'needsyou', 'entry.raised', 'entry:38lembvh6vbdi', '{"kind":"uncertain_send","send":"38lembvg41uun","source":"pay"}', 'fb8e4eeebb1509be1f0260bd4eb105cfcbd86e892a08c35263cd5f47643b0d8c');
INSERT INTO public.audit VALUES (6, 1798227296040, 'needsyou', 'send.uncertain', 'send:38lembvi2gg28', '{"attempts":"1","cause":"http_500","destination":"pay","key":"decided","outcome":"unknown","status":"500"}', '85b177670ac30955e5ed5224754003ba2756283c6934d29bd302ba2032cb6861');
INSERT INTO public.audit VALUES (7, 1798227296040, 'needsyou', 'entry.raised', 'entry:38lembvigqrv0', '{"kind":"uncertain_send","send":"38lembvi2gg28","source":"pay"}', 'e9371d81ca4433f56c98328c389f0ae5fc31270b86a5b462e7d88717749304f3');
INSERT INTO public.audit VALUES (8, 1798227296055, 'needsyou', 'send.uncertain', 'send:38lembvj0mdo1', '{"attempts":"1","cause":"http_500","destination":"pay","key":"proved","outcome":"unknown","status":"500"}', '73c4bee1e49a3aed82f4ebe2c29cd28e6d1c9282b3cc63bf4a6d0b9ff0a838c0');
INSERT INTO public.audit VALUES (9, 1798227296055, 'needsyou', 'entry.raised', 'entry:38lembvjerba9', '{"kind":"uncertain_send","send":"38lembvj0mdo1","source":"pay"}', '404be73b7c900beb070159f931e379961378ad91dffe8db8ac2cbf1e1312a1ed');
INSERT INTO public.audit VALUES (10, 1798227296068, 'needsyou', 'send.stalled', 'send:38lembvju5758', '{"attempts":"1","cause":"http_408","destination":"pay","key":"stalled","outcome":"unsent","status":"408"}', '86c69b63d0488a0bb3de57f157850618c871f3750d65a94154543f79fd0daa69');
INSERT INTO public.audit VALUES (11, 1798227296068, 'needsyou', 'entry.raised', 'entry:38lembvk8mmil', '{"kind":"stalled_send","send":"38lembvju5758","source":"pay"}', '6afbc6d691cfe98adb25840ad2541ed97a9195faf033e903efb26d92e16d0c46');
INSERT INTO public.audit VALUES (12, 1798227296082, 'needsyou', 'send.refused', 'send:38lembvkmp93d', '{"attempts":"1","cause":"http_402","destination":"pay","key":"refused","outcome":"refused","status":"402"}', 'dcacbb6eca0d21948a22bd197b64dd89aa739f47acc83147a17212c665304c95');
INSERT INTO public.audit VALUES (13, 1798227296087, 'local', 'send.decided', 'send:38lembvi2gg28', '{"action":"cancel","attempts":"1","destination":"pay","in_doubt":"true","key":"decided","note":"Refunded instead.","was":"uncertain"}', 'd222d06987c53da03213cc9d81a78dfe2ab59fdd666b4424d15bf40adb7f322c');
INSERT INTO public.audit VALUES (14, 1798227296087, 'local', 'entry.resolved', 'entry:38lembvigqrv0', '{"kind":"uncertain_send","note":"local cancelled it.","send":"38lembvi2gg28","source":"pay"}', '8a084770079cc077a5fc1e95ba56424b15e4d84f59824ded67da8f16528a887a');
INSERT INTO public.audit VALUES (15, 1798227296093, 'needsyou', 'entry.drained', 'entry:38lembvjerba9', '{"kind":"uncertain_send","note":"The send is now sent.","send":"38lembvj0mdo1","source":"pay"}', 'fe5b48d69046d71b891cfc314602168807b4555f1796e2b0421a74efd5eb342e');
INSERT INTO public.audit VALUES (16, 1798227296093, 'needsyou', 'send.proved', 'send:38lembvj0mdo1', '{"attempts":"1","by":"receipt","destination":"pay","key":"proved","was":"uncertain"}', '64dc8dea7d4abf65e4f6e826ade6bf6767087e79078fa1e075cc96294d3c4032');
INSERT INTO public.audit VALUES (17, 1798227296100, 'needsyou', 'send.refused', 'send:38lembvm8pk3r', '{"destination":"pay","key":"blocked","rule":"blocked"}', '1fe92e351367da8598c8493a0a508279838ad2bdf5e5398990255e06d109a607');
INSERT INTO public.audit VALUES (18, 1798227296103, 'needsyou', 'send.missed', 'send:38lembvme50sc', '{"destination":"pay","key":"missed"}', '5802ff43ad7d975ce122a6194abe1ffe7a00e3cacb0565b1a14cda680ee13a3c');
INSERT INTO public.audit VALUES (19, 1798227296103, 'needsyou', 'entry.raised', 'entry:38lembvme71cc', '{"kind":"destination","source":"pay","title":"pay missed 1 send"}', '2b20dfffea0213b0bf3e1bcc36a0caafbb7c1ce2b7b59b372e4fd4e2aa09cd24');
INSERT INTO public.audit VALUES (20, 1798227296117, 'local', 'destination.paused', 'destination:pay', '{"reason":"Maintenance"}', '95b01000b3e9ef1e1f1ac974fac2fb6509f726b4f55e8067e2ba89ba50413d94');
INSERT INTO public.audit VALUES (21, 1798227296117, 'needsyou', 'entry.raised', 'entry:38lembvnagqca', '{"kind":"destination","source":"pay","title":"pay is paused"}', '69897f5ce1932a6212bbcf3139b9c6263338d9639246b551f9bc1acba5eeca7a');
INSERT INTO public.audit VALUES (22, 1798227296129, 'local', 'entry.raised', 'entry:38lembvo2dmmd', '{"kind":"external","source":"local","title":"Disk is nearly full"}', 'e47f14354596b77756d1c498271eba425c6f0d41b3728343079f1f742f7ce793');
INSERT INTO public.audit VALUES (23, 1798227296133, 'local', 'entry.taken', 'entry:38lembvo2dmmd', '{"kind":"external","source":"local","title":"Disk is nearly full"}', '6bb1a961ddc00e2b3dad571e0043364c902f5a17b8a1285f18dbfc96de3fff4c');
INSERT INTO public.audit VALUES (24, 1798227296137, 'local', 'entry.noted', 'entry:38lembvo2dmmd', '{"kind":"external","note":"Clearing old logs.","source":"local","title":"Disk is nearly full"}', '83cea7d33f5014d1e4d68626f268c87a79c28e0d1d8bb371f5ad15203f20942e');
INSERT INTO public.audit VALUES (25, 1798227297205, 'needsyou', 'alert.fired', 'rule:anything', '{"channels":"ops","count":"6","sequence":"1"}', 'fd92ea0778f7224dcccc7c8b90d3c4d4b57fa09489fff23617ad744bb016833d');
INSERT INTO public.deliveries VALUES ('anything', 'ops', 1, 'firing', 'Needs you: api is down, and 5 more', 1798227297211, 3771155972801117796);
INSERT INTO public.destinations VALUES ('pay', '{"budget":{"at":"2026-12-25T19:34:56.076Z","earned":[0.5,0.1,0,0,0,0,0,0,0,0]},"credentials":"60da54bb11","refusals":1,"last_failure":"Connected, request written, answered 402 Payment Required.","minute":{"at":"2026-12-25T19:34:00Z","attempts":6,"retries":0,"failures":5}}');
INSERT INTO public.destinations VALUES ('channel:ops', '{"budget":{"at":"2026-12-25T19:34:57.213Z","earned":[0.1,0,0,0,0,0,0,0,0,0]},"credentials":"ac945265e5","minute":{"at":"2026-12-25T19:34:00Z","attempts":1,"retries":0,"failures":0}}');
INSERT INTO public.entries VALUES (3771155970301865394, 'send:38lembvg41uun', 'uncertain_send', 'pay', 'critical', 'open', 'May have arrived: Charge £42 «uncertain»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771155970265250775, 0, 0, 0, 1798227296019, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771155970404342357, 'send:38lembvju5758', 'stalled_send', 'pay', 'critical', 'open', 'Did not arrive: Charge £42 «stalled»', 'It reached the limit of 1 attempt.', 'Retrying has stopped.', 'Send it again once the cause is mended, or cancel it.', '', '', false, 0, 3771155970393283752, 0, 0, 0, 1798227296068, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771155970345758688, 'send:38lembvi2gg28', 'uncertain_send', 'pay', 'critical', 'resolved', 'May have arrived: Charge £42 «decided»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771155970330738760, 0, 0, 0, 1798227296040, 0, '', 0, 0, 1798227296087, 'local');
INSERT INTO public.entries VALUES (3771155970377231689, 'send:38lembvj0mdo1', 'uncertain_send', 'pay', 'critical', 'drained', 'May have arrived: Charge £42 «proved»', 'Connected, request written, answered 500 Internal Server Error.', 'It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.', 'Check with the provider, then mark it as sent, send it again or cancel it.', '', '', false, 0, 3771155970362390273, 0, 0, 0, 1798227296055, 0, '', 0, 0, 1798227296093, 'needsyou');
INSERT INTO public.entries VALUES (3771155970477229452, 'missed:pay', 'destination', 'pay', 'critical', 'open', 'pay missed 1 send', '1 send expired unsent. The latest has the key missed.', 'A missed send is never sent, not even by a person.', 'Follow them up another way if they still matter. Then dismiss this.', '', '', true, 1, 0, 0, 0, 0, 1798227296103, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771155970506910090, 'destination:pay', 'destination', 'pay', 'warning', 'open', 'pay is paused', 'The destination was paused by local: Maintenance.', 'Its sends stay queued until somebody resumes it.', 'Resume the destination when it is ready.', '', '', false, 0, 0, 0, 0, 0, 1798227296117, 0, '', 0, 0, 0, '');
INSERT INTO public.entries VALUES (3771155970531973837, 'external:local:disk', 'external', 'local', 'warning', 'open', 'Disk is nearly full', '', 'This entry drains when the system that raised it clears it.', 'Deal with it there. If that system will never clear it, dismiss it.', '', '', true, 0, 0, 0, 0, 0, 1798227296129, 0, 'local', 1798227296133, 0, 0, '');
INSERT INTO public.entries VALUES (3771155970269624184, 'probe:api', 'probe', 'api', 'critical', 'open', 'api is down', 'Tried GET http://127.0.0.1:34021 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 19:34:55 UTC, and has failed 2 checks in a row.', 'It is checked every 30 s, and this entry drains once it has passed 2 checks in a row.', 'Find out why it fails. If this is planned work, pause the probe.', '', '', false, 0, 0, 0, 0, 0, 1798227296004, 0, '', 0, 0, 0, '');
INSERT INTO public.entry_events VALUES (3771155970269624184, 3771155970269624185, 1798227296004, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970301865394, 3771155970301865395, 1798227296019, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970345758688, 3771155970345758689, 1798227296040, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970377231689, 3771155970377231690, 1798227296055, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970404342357, 3771155970404342358, 1798227296068, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970345758688, 3771155970444467521, 1798227296087, 'local', 'resolved', 'local cancelled it.');
INSERT INTO public.entry_events VALUES (3771155970377231689, 3771155970457060160, 1798227296093, 'needsyou', 'drained', 'The send is now sent.');
INSERT INTO public.entry_events VALUES (3771155970477229452, 3771155970477397263, 1798227296103, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970506910090, 3771155970506910091, 1798227296117, 'needsyou', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970531973837, 3771155970531973838, 1798227296129, 'local', 'raised', '');
INSERT INTO public.entry_events VALUES (3771155970531973837, 3771155970540651975, 1798227296133, 'local', 'taken', '');
INSERT INTO public.entry_events VALUES (3771155970531973837, 3771155970548383747, 1798227296137, 'local', 'noted', 'Clearing old logs.');
INSERT INTO public.leases VALUES ('alerts', 0, 2);
INSERT INTO public.leases VALUES ('destination:channel:ops', 0, 2);
INSERT INTO public.leases VALUES ('destination:pay', 0, 2);
INSERT INTO public.leases VALUES ('probes', 0, 2);
INSERT INTO public.leases VALUES ('retention', 0, 2);
INSERT INTO public.meta VALUES ('configuration_parts', '{"alerts.anything":"3229bbd433","channels.ops":"1199adba25","destinations.pay":"3e99cfa819","probes.api":"8e5c4441ab","retention":"669cf96756"}');
INSERT INTO public.meta VALUES ('newest_configuration', '"7324e562ad"');
INSERT INTO public.meta VALUES ('probes_checked_at', '"2026-12-25T19:34:56.162Z"');
INSERT INTO public.meta VALUES ('alive_at', '"2026-12-25T19:35:03.915Z"');
INSERT INTO public.pauses VALUES ('destination', 'pay', 'Maintenance', 'local', 1798227296117, 0);
INSERT INTO public.payloads VALUES (3771155970230265255, '\xc06cfa84da4a52cda84331863d83e231a0b66a60fbe8ffeca68c3307a5e5dd8d', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a2273656e74227d');
INSERT INTO public.payloads VALUES (3771155970265250775, '\x4f2d0ade6367713e4a186bc5db7c6ee6578cb9655d4e05036c72cafffe10f9e3', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a2022756e6365727461696e227d');
INSERT INTO public.payloads VALUES (3771155970330738760, '\xf6d5c1bbc351736f9502b3aa49f4afa7864115d776c178a60879c5351bb3b1b6', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202264656369646564227d');
INSERT INTO public.payloads VALUES (3771155970362390273, '\xd67e7ea0b3e473127e75b23828827ffa7093d762545582367f56bd2cbc09d5ee', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202270726f766564227d');
INSERT INTO public.payloads VALUES (3771155970393283752, '\x2f5a10854160f055744e3f8fca536e4d83f3eef9864880d3ffdd5a2487891214', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a20227374616c6c6564227d');
INSERT INTO public.payloads VALUES (3771155970419106925, '\x1f109f02e4f09d6c57104fdff5b2c847ab24e09d061e33dc0b3fa23cb90317af', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b226b6579223a202272656675736564227d');
INSERT INTO public.payloads VALUES (3771155970471547003, '\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', '\x7b7d', '\x');
INSERT INTO public.payloads VALUES (3771155970477163404, '\x44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', '\x7b7d', '\x');
INSERT INTO public.payloads VALUES (3771155970523667774, '\xef64c255931f1567ba9e1d383bdbc9c5209fb818585a6e74249366476d200043', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6f637465742d73747265616d227d', '\xff00fe');
INSERT INTO public.payloads VALUES (3771155972801117796, '\xa79942aba008840b27c04c8955e1beedf4e8229d1ed5d63d4faa989c97a6f84b', '\x7b22636f6e74656e745f74797065223a226170706c69636174696f6e2f6a736f6e227d', '\x7b2272756c65223a22616e797468696e67222c227469746c65223a22616e797468696e67222c22746872656164223a22616e797468696e672f33386c656d6331726174383573222c2273657175656e6365223a312c22737461747573223a22666972696e67222c226f63636173696f6e223a226669726564222c226174223a22323032362d31322d32355431393a33343a35372e3230355a222c2266697265645f6174223a22323032362d31322d32355431393a33343a35372e3230355a222c22636f756e74223a362c226e6577223a362c227365745f6173696465223a302c22656e7472696573223a5b7b226964223a2233386c656d627667383764726f222c226b696e64223a2270726f6265222c22736f75726365223a22617069222c227365766572697479223a22637269746963616c222c227469746c65223a2261706920697320646f776e222c2264657461696c223a2254726965642047455420687474703a2f2f3132372e302e302e313a333430323120283120617474656d7074292e20497420616e7377657265642034303320466f7262696464656e2e20497420686173206265656e206661696c696e672073696e63652032352044656320323032362031393a33343a3535205554432c20616e6420686173206661696c6564203220636865636b7320696e206120726f772e222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3030345a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c656d6276683676626469222c226b696e64223a22756e6365727461696e5f73656e64222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a224d6179206861766520617272697665643a2043686172676520c2a3343220c2ab756e6365727461696ec2bb222c2264657461696c223a22436f6e6e65637465642c2072657175657374207772697474656e2c20616e7377657265642035303020496e7465726e616c20536572766572204572726f722e222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3031395a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c656d62766b386d6d696c222c226b696e64223a227374616c6c65645f73656e64222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a22446964206e6f74206172726976653a2043686172676520c2a3343220c2ab7374616c6c6564c2bb222c2264657461696c223a224974207265616368656420746865206c696d6974206f66203120617474656d70742e222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3036385a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c656d62766d6537316363222c226b696e64223a2264657374696e6174696f6e222c22736f75726365223a22706179222c227365766572697479223a22637269746963616c222c227469746c65223a22706179206d697373656420312073656e64222c2264657461696c223a22312073656e64206578706972656420756e73656e742e20546865206c61746573742068617320746865206b6579206d69737365642e222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3130335a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c656d62766e6167716361222c226b696e64223a2264657374696e6174696f6e222c22736f75726365223a22706179222c227365766572697479223a227761726e696e67222c227469746c65223a2270617920697320706175736564222c2264657461696c223a225468652064657374696e6174696f6e2077617320706175736564206279206c6f63616c3a204d61696e74656e616e63652e222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3131375a222c226e6577223a747275652c2275726c223a22227d2c7b226964223a2233386c656d62766f32646d6d64222c226b696e64223a2265787465726e616c222c22736f75726365223a226c6f63616c222c227365766572697479223a227761726e696e67222c227469746c65223a224469736b206973206e6561726c792066756c6c222c2264657461696c223a22222c226f70656e65645f6174223a22323032362d31322d32355431393a33343a35362e3132395a222c2274616b656e5f6279223a226c6f63616c222c226e6577223a747275652c2275726c223a22227d5d2c2275726c223a22222c2261756469745f68656164223a2232343a38336365613764333366353031346431653464363836323666323638633837613739633238653064316438626233373166356164313532303366323039343265227d');
INSERT INTO public.probe_checks VALUES ('api', 1, 1798227295953, '{"at":"2026-12-25T19:34:55.953Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":1.7,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":1.7,"trace":{"connected_ms":0.6,"ready_ms":0.6,"written_ms":0.7,"first_byte_ms":1.7}}]}');
INSERT INTO public.probe_checks VALUES ('api', 2, 1798227296112, '{"at":"2026-12-25T19:34:56.112Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":2.1,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":2.1,"trace":{"connected_ms":0.8,"ready_ms":0.8,"written_ms":1,"first_byte_ms":2}}]}');
INSERT INTO public.probes VALUES ('api', '8e5c4441ab', 'down', 1798227296004, 1798227326112, false, 0, 2, 0, true, 0, 1798227295953, 0, 0, 0, '', 0, '{"at":"2026-12-25T19:34:56.112Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":2.1,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":2.1,"trace":{"connected_ms":0.8,"ready_ms":0.8,"written_ms":1,"first_byte_ms":2}}]}', '\x6b2ec55f3fd9999a666b2ec5604006666666', 2, 1798225200000, 2, 2, 0, 0);
INSERT INTO public.rules VALUES ('anything', '{"rule":"anything","title":"anything","thread":"anything/38lemc1rat85s","sequence":1,"status":"firing","occasion":"fired","at":"2026-12-25T19:34:57.205Z","fired_at":"2026-12-25T19:34:57.205Z","count":6,"new":6,"set_aside":0,"entries":[{"id":"38lembvg87dro","kind":"probe","source":"api","severity":"critical","title":"api is down","detail":"Tried GET http://127.0.0.1:34021 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 19:34:55 UTC, and has failed 2 checks in a row.","opened_at":"2026-12-25T19:34:56.004Z","new":true,"url":""},{"id":"38lembvh6vbdi","kind":"uncertain_send","source":"pay","severity":"critical","title":"May have arrived: Charge £42 «uncertain»","detail":"Connected, request written, answered 500 Internal Server Error.","opened_at":"2026-12-25T19:34:56.019Z","new":true,"url":""},{"id":"38lembvk8mmil","kind":"stalled_send","source":"pay","severity":"critical","title":"Did not arrive: Charge £42 «stalled»","detail":"It reached the limit of 1 attempt.","opened_at":"2026-12-25T19:34:56.068Z","new":true,"url":""},{"id":"38lembvme71cc","kind":"destination","source":"pay","severity":"critical","title":"pay missed 1 send","detail":"1 send expired unsent. The latest has the key missed.","opened_at":"2026-12-25T19:34:56.103Z","new":true,"url":""},{"id":"38lembvnagqca","kind":"destination","source":"pay","severity":"warning","title":"pay is paused","detail":"The destination was paused by local: Maintenance.","opened_at":"2026-12-25T19:34:56.117Z","new":true,"url":""},{"id":"38lembvo2dmmd","kind":"external","source":"local","severity":"warning","title":"Disk is nearly full","detail":"","opened_at":"2026-12-25T19:34:56.129Z","taken_by":"local","new":true,"url":""}],"url":"","audit_head":"24:83cea7d33f5014d1e4d68626f268c87a79c28e0d1d8bb371f5ad15203f20942e"}');
INSERT INTO public.schema_versions VALUES (1, 0, true, '2026-12-25 19:34:55.813403');
INSERT INTO public.schema_versions VALUES (2, 1, true, '2026-12-25 19:34:55.827694');
INSERT INTO public.send_counts VALUES ('pay', 'queued', 14, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 14, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sent', 5, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 5, -2);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 5, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 9, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 12, -1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 12, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 2, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 2, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 3, -1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 3, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 3, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 13, 0);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 13, 2);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 6, -1);
INSERT INTO public.send_counts VALUES ('pay', 'stalled', 6, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 5, 2);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 7, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 7, 1);
INSERT INTO public.send_counts VALUES ('pay', 'sending', 1, -1);
INSERT INTO public.send_counts VALUES ('pay', 'cancelled', 14, 1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 14, -1);
INSERT INTO public.send_counts VALUES ('pay', 'sent', 4, 1);
INSERT INTO public.send_counts VALUES ('pay', 'uncertain', 4, -1);
INSERT INTO public.send_counts VALUES ('pay', 'refused', 1, 2);
INSERT INTO public.send_counts VALUES ('pay', 'missed', 1, 1);
INSERT INTO public.send_counts VALUES ('pay', 'queued', 9, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'queued', 0, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'queued', 1, -1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sending', 1, 1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sending', 5, -1);
INSERT INTO public.send_counts VALUES ('channel:ops', 'sent', 5, 1);
INSERT INTO public.send_events VALUES (3771155970265250775, 3771155970300965392, 1798227296019, 1798227296019, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771155970330738760, 3771155970345051771, 1798227296040, 1798227296040, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771155970362390273, 3771155970377231688, 1798227296055, 1798227296055, 1, 'uncertain', 'needsyou', 'Connected, request written, answered 500 Internal Server Error.', false, '\x');
INSERT INTO public.send_events VALUES (3771155970393283752, 3771155970403686004, 1798227296068, 1798227296068, 1, 'stalled', 'needsyou', 'It reached the limit of 1 attempt.', false, '\x');
INSERT INTO public.send_events VALUES (3771155970330738760, 3771155970444467520, 1798227296087, 1798227296087, 1, 'decision', 'local', 'local cancelled it.', false, '\x526566756e64656420696e73746561642e');
INSERT INTO public.send_events VALUES (3771155970362390273, 3771155970457029225, 1798227296093, 1798227296093, 1, 'receipt', 'needsyou', 'The provider sent a receipt. That proves that it arrived.', true, '\x7b226b6579223a202270726f766564222c202270616964223a20747275657d');
INSERT INTO public.send_events VALUES (3771155970477163404, 3771155970477229451, 1798227296103, 1798227296103, 1, 'missed', 'needsyou', 'It expired before it could be sent.', false, '\x');
INSERT INTO public.send_words VALUES (3771155970230265255, 'sent
');
INSERT INTO public.send_words VALUES (3771155970265250775, 'uncertain
charge £42 «uncertain»
order=uncertain');
INSERT INTO public.send_words VALUES (3771155970330738760, 'decided
charge £42 «decided»
order=decided');
INSERT INTO public.send_words VALUES (3771155970362390273, 'proved
charge £42 «proved»
order=proved');
INSERT INTO public.send_words VALUES (3771155970393283752, 'stalled
charge £42 «stalled»
order=stalled');
INSERT INTO public.send_words VALUES (3771155970419106925, 'refused
charge £42 «refused»
order=refused');
INSERT INTO public.send_words VALUES (3771155970471547003, 'blocked
blocked=yes');
INSERT INTO public.send_words VALUES (3771155970477163404, 'missed
');
INSERT INTO public.send_words VALUES (3771155970523667774, 'queued
');
INSERT INTO public.send_words VALUES (3771155972801117796, 'anything/38lemc1rat85s/1
anything: 6 open entries');
INSERT INTO public.sends VALUES (3771155970230265255, 'pay', 'sent', 'sent', 3, 1798227296907, false, 0, 0, 1798230895990, 1, 1, 1798227295990, 1798227355990, '', 0, '', false, false, false, '', '', 1798227295996, false, '', '', '', 'Connected, request written, answered 200 OK.', 49);
INSERT INTO public.sends VALUES (3771155970265250775, 'pay', 'uncertain', 'uncertain', 3, 1798227296848, false, 0, 0, 1798230896005, 1, 1, 1798227296005, 1798227356005, '', 1798227296005, '', true, false, false, '', '', 1798227296019, false, 'Charge £42 «uncertain»', '{"order":"uncertain"}', '', 'Connected, request written, answered 500 Internal Server Error.', 55);
INSERT INTO public.sends VALUES (3771155970393283752, 'pay', 'stalled', 'stalled', 3, 1798227296929, false, 0, 0, 1798230896065, 1, 1, 1798227296065, 1798227356065, '', 0, '', false, false, false, '', '', 1798227296068, false, 'Charge £42 «stalled»', '{"order":"stalled"}', '', 'It reached the limit of 1 attempt.', 53);
INSERT INTO public.sends VALUES (3771155970419106925, 'pay', 'refused', 'refused', 3, 1798227296733, false, 0, 0, 1798230896076, 1, 1, 1798227296076, 1798227356076, '', 0, '', false, false, false, '', '', 1798227296082, false, 'Charge £42 «refused»', '{"order":"refused"}', '', 'Connected, request written, answered 402 Payment Required.', 53);
INSERT INTO public.sends VALUES (3771155970330738760, 'pay', 'decided', 'cancelled', 4, 1798227296142, false, 0, 0, 1798230896035, 1, 1, 1798227296035, 1798227356035, '', 1798227296035, '', true, false, false, 'cancel', 'local', 1798227296087, false, 'Charge £42 «decided»', '{"order":"decided"}', '', 'local cancelled it.', 53);
INSERT INTO public.sends VALUES (3771155970362390273, 'pay', 'proved', 'sent', 4, 1798227296416, false, 0, 0, 1798230896050, 1, 1, 1798227296050, 1798227356050, '', 0, '', false, false, false, '', '', 1798227296093, false, 'Charge £42 «proved»', '{"order":"proved"}', '', 'A receipt from the provider proves that it arrived.', 52);
INSERT INTO public.sends VALUES (3771155970471547003, 'pay', 'blocked', 'refused', 1, 1798227296100, false, 0, 0, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798227296100, false, '', '{"blocked":"yes"}', '', 'The house rule "blocked" refused it: labels.blocked is "yes".', 2);
INSERT INTO public.sends VALUES (3771155970477163404, 'pay', 'missed', 'missed', 1, 1798227296103, false, 0, 1577836800000, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798227296103, false, '', '', '', 'It expired before it could be sent.', 2);
INSERT INTO public.sends VALUES (3771155970523667774, 'pay', 'queued', 'queued', 1, 1798227296125, false, 0, 0, 0, 0, 0, 0, 0, '', 0, '', false, false, false, '', '', 1798227296125, false, '', '', '', '', 46);
INSERT INTO public.sends VALUES (3771155972801117796, 'channel:ops', 'anything/38lemc1rat85s/1', 'sent', 3, 1798227298152, false, 0, 0, 0, 1, 1, 1798227297213, 1798227342213, '', 0, '', false, false, false, '', '', 1798227297217, true, 'anything: 6 open entries', '', '', 'Connected, request written, answered 200 OK.', 1854);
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
    ADD CONSTRAINT send_words_pkey PRIMARY KEY (send_id);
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
ALTER TABLE ONLY public.send_words
    ADD CONSTRAINT send_words_send_id_fkey FOREIGN KEY (send_id) REFERENCES public.sends(id) ON DELETE CASCADE;
