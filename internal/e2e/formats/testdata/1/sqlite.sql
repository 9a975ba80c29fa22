BEGIN TRANSACTION;
CREATE TABLE announced (
    rule          TEXT NOT NULL,
    entry_id      INTEGER NOT NULL,
    sequence      INTEGER NOT NULL,
    opened_at     INTEGER NOT NULL,
    snoozed_until INTEGER NOT NULL,
    severity      TEXT NOT NULL,
    PRIMARY KEY (rule, entry_id)
) WITHOUT ROWID;
INSERT INTO "announced" VALUES('anything',3771155944594276796,1,1798227283761,0,'critical');
INSERT INTO "announced" VALUES('anything',3771155944670405023,1,1798227283797,0,'critical');
INSERT INTO "announced" VALUES('anything',3771155944705547173,1,1798227283814,0,'critical');
INSERT INTO "announced" VALUES('anything',3771155944739231978,1,1798227283830,0,'critical');
INSERT INTO "announced" VALUES('anything',3771155944751398820,1,1798227283836,0,'warning');
INSERT INTO "announced" VALUES('anything',3771155944762612019,1,1798227283841,0,'warning');
CREATE TABLE attempts (
    send_id    INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    outcome    TEXT NOT NULL,
    status     INTEGER NOT NULL,
    detail     TEXT NOT NULL,
    trace      TEXT NOT NULL, -- JSON
    response   BLOB NOT NULL,
    PRIMARY KEY (send_id, number)
) WITHOUT ROWID;
INSERT INTO "attempts" VALUES(3771155944651431621,1,1798227283790,1798227283792,'sent',200,'Connected, request written, answered 200 OK.','{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155944663507394,1,1798227283795,1798227283797,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":0.8}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155944676632456,1,1798227283800,1798227283802,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155944686795700,1,1798227283806,1798227283808,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.3,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155944698858517,1,1798227283812,1798227283814,'unsent',408,'Connected, request written, answered 408 Request Timeout.','{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155944711744910,1,1798227283817,1798227283820,'refused',402,'Connected, request written, answered 402 Payment Required.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1.1}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771155947121234551,1,1798227284967,1798227284970,'sent',200,'Connected, request written, answered 200 OK.','{"connected_ms":0.3,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.2}',X'7B226964223A2263685F31227D');
CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL, -- JSON: names to text
    hash    TEXT NOT NULL
);
INSERT INTO "audit" VALUES(1,1798227283707,'needsyou','config.changed','config:7324e562ad','{"added":"alerts.anything, channels.ops, destinations.pay, probes.api, retention"}','5e9550b95ee7167aa9fef4990ed81c5fd24c66c765d1a4168af5a412dba72772');
INSERT INTO "audit" VALUES(2,1798227283761,'needsyou','probe.refused','probe:api','{"reason":"It answered 403 Forbidden."}','e67b06462090c196fdc0230938bbc6df154f0788a3fdd175340954712d15e74c');
INSERT INTO "audit" VALUES(3,1798227283761,'needsyou','entry.raised','entry:38lemb7j2a0ds','{"kind":"probe","source":"api","title":"api is down"}','189fc5974c5321d452e41e7b71ad56282981259e182aa15556e2505189b7a12c');
INSERT INTO "audit" VALUES(4,1798227283797,'needsyou','send.uncertain','send:38lemb7l4aoe2','{"attempts":"1","cause":"http_500","destination":"pay","key":"uncertain","outcome":"unknown","status":"500"}','a360753e9e2b09da43a61741a15dd6384adc89026706e36f279090bd7111b3d8');
INSERT INTO "audit" VALUES(5,1798227283797,'needsyou','entry.raised','entry:38lemb7lat8cv','{"kind":"uncertain_send","send":"38lemb7l4aoe2","source":"pay"}','865f75ea2ab9617b16c9d05671a9694d2914f6da693e7ca618e1217b86c774e8');
INSERT INTO "audit" VALUES(6,1798227283802,'needsyou','send.uncertain','send:38lemb7lgr9s8','{"attempts":"1","cause":"http_500","destination":"pay","key":"decided","outcome":"unknown","status":"500"}','7ad05bbe44ded6c66ada6104ca892a633889b7bab093f39e74e0b647b792bb0c');
INSERT INTO "audit" VALUES(7,1798227283802,'needsyou','entry.raised','entry:38lemb7lkovfd','{"kind":"uncertain_send","send":"38lemb7lgr9s8","source":"pay"}','a3d6b41ec17798bd3636c5f383f1560981becbadf33f8993ef8a468d60680ce2');
INSERT INTO "audit" VALUES(8,1798227283808,'needsyou','send.uncertain','send:38lemb7lqhetk','{"attempts":"1","cause":"http_500","destination":"pay","key":"proved","outcome":"unknown","status":"500"}','1a23443b3b1648a367cb16756a67883b187db46b462fdf5893639eb7a7fd3831');
INSERT INTO "audit" VALUES(9,1798227283808,'needsyou','entry.raised','entry:38lemb7m0ouq3','{"kind":"uncertain_send","send":"38lemb7lqhetk","source":"pay"}','4912499dcf8b7e5bdd98fcb3a51ec901beff2abdbd17325c206dc90d3836f145');
INSERT INTO "audit" VALUES(10,1798227283814,'needsyou','send.stalled','send:38lemb7m61j0l','{"attempts":"1","cause":"http_408","destination":"pay","key":"stalled","outcome":"unsent","status":"408"}','d44883d5a69fbf4d47bb125482a78362a42b76b796fc0d6e1bca051add9bf1de');
INSERT INTO "audit" VALUES(11,1798227283814,'needsyou','entry.raised','entry:38lemb7mcdmt5','{"kind":"stalled_send","send":"38lemb7m61j0l","source":"pay"}','7783b0deace84820c11a6d49ad8969e7e74d82a510d72c2e82651b7d85f48a5c');
INSERT INTO "audit" VALUES(12,1798227283820,'needsyou','send.refused','send:38lemb7miarce','{"attempts":"1","cause":"http_402","destination":"pay","key":"refused","outcome":"refused","status":"402"}','aa0487ce69ba23acdff58d5e91df0e2878d43891c42afa47832540a65102acda');
INSERT INTO "audit" VALUES(13,1798227283822,'local','send.decided','send:38lemb7lgr9s8','{"action":"cancel","attempts":"1","destination":"pay","in_doubt":"true","key":"decided","note":"Refunded instead.","was":"uncertain"}','e74dc24048ae7ef294db88b8374e053f2b1fb755b172965b7399fe42e4bce421');
INSERT INTO "audit" VALUES(14,1798227283822,'local','entry.resolved','entry:38lemb7lkovfd','{"kind":"uncertain_send","note":"local cancelled it.","send":"38lemb7lgr9s8","source":"pay"}','08eeacee68ce896018ad2baec983adc3a8d214edc09f1c80ce2bd355c925065c');
INSERT INTO "audit" VALUES(15,1798227283825,'needsyou','entry.drained','entry:38lemb7m0ouq3','{"kind":"uncertain_send","note":"The send is now sent.","send":"38lemb7lqhetk","source":"pay"}','2a0e2b6a0226e4458698da79d56295a15614d69a4517ef5a85ae988d7d30aae2');
INSERT INTO "audit" VALUES(16,1798227283825,'needsyou','send.proved','send:38lemb7lqhetk','{"attempts":"1","by":"receipt","destination":"pay","key":"proved","was":"uncertain"}','54f09947cdf272e6158b52a16244bfe322ba62746212fb3129d29248a09640c9');
INSERT INTO "audit" VALUES(17,1798227283828,'needsyou','send.refused','send:38lemb7n8g3as','{"destination":"pay","key":"blocked","rule":"blocked"}','ac8fa963064337f2fdac254e5f58eddc01e94cc49cbd7a3fb5161d7d62cd756f');
INSERT INTO "audit" VALUES(18,1798227283830,'needsyou','send.missed','send:38lemb7nc8ar8','{"destination":"pay","key":"missed"}','38a5c59349fe5f6eeca0bcf24fae29fe8f72d26fff23e56ea8228a2c5f5cf2d4');
INSERT INTO "audit" VALUES(19,1798227283830,'needsyou','entry.raised','entry:38lemb7nchm7a','{"kind":"destination","source":"pay","title":"pay missed 1 send"}','9c3f8d63e4ba87d70246c73a744bc4a69ca95bdcde0410c5eed1aefc6df0fd15');
INSERT INTO "audit" VALUES(20,1798227283836,'local','destination.paused','destination:pay','{"reason":"Maintenance"}','438997008b3ade2a1ed20aebac0e4ea205d3947071929da10dd9b661d2a62604');
INSERT INTO "audit" VALUES(21,1798227283836,'needsyou','entry.raised','entry:38lemb7no4vt4','{"kind":"destination","source":"pay","title":"pay is paused"}','923435b9ffee2e241d0363d6d741dfba60b5d8e3b6bb072845c8be9aef2bf8a7');
INSERT INTO "audit" VALUES(22,1798227283841,'local','entry.raised','entry:38lemb7o2r69j','{"kind":"external","source":"local","title":"Disk is nearly full"}','587e789b7b1c35a5b59acd758bc6a8559c4df334929b95fb46069e730eae3538');
INSERT INTO "audit" VALUES(23,1798227283845,'local','entry.taken','entry:38lemb7o2r69j','{"kind":"external","source":"local","title":"Disk is nearly full"}','3be00a3e62a3ce42c7275f6466e278c96c95fc10fdbc0653e1a6b11ba5476b89');
INSERT INTO "audit" VALUES(24,1798227283847,'local','entry.noted','entry:38lemb7o2r69j','{"kind":"external","note":"Clearing old logs.","source":"local","title":"Disk is nearly full"}','8e7e95c8ccfd8e004ba4a58b0b59cc8af2cac8f705afa53b743f0f423c0483cd');
INSERT INTO "audit" VALUES(25,1798227284963,'needsyou','alert.fired','rule:anything','{"channels":"ops","count":"6","sequence":"1"}','6822dd5a3bbf90dc1fb280bd49478f0ae8f80133aa686fcedfd6f3f3f6b00e39');
CREATE TABLE bulk_sends (
    bulk_id INTEGER NOT NULL,
    send_id INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    action  TEXT NOT NULL,
    actor   TEXT NOT NULL,
    refusal TEXT NOT NULL, -- Why the decision was not made, or empty.
    PRIMARY KEY (bulk_id, send_id)
) WITHOUT ROWID;
CREATE TABLE deliveries (
    rule     TEXT NOT NULL,
    channel  TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    status   TEXT NOT NULL,
    headline TEXT NOT NULL,
    at       INTEGER NOT NULL,
    send_id  INTEGER NOT NULL,
    PRIMARY KEY (rule, channel, sequence)
) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('anything','ops',1,'firing','Needs you: api is down, and 5 more',1798227284966,3771155947121234551);
CREATE TABLE destination_activity (
    destination TEXT NOT NULL,
    minute_at   INTEGER NOT NULL,
    attempts    INTEGER NOT NULL,
    retries     INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    PRIMARY KEY (destination, minute_at)
) WITHOUT ROWID;
CREATE TABLE destinations (
    id   TEXT PRIMARY KEY,
    gate TEXT NOT NULL -- JSON: breaker, budget, rate and slow-down
) WITHOUT ROWID;
INSERT INTO "destinations" VALUES('channel:ops','{"budget":{"at":"2026-12-25T19:34:44.967Z","earned":[0.1,0,0,0,0,0,0,0,0,0]},"credentials":"ac945265e5","minute":{"at":"2026-12-25T19:34:00Z","attempts":1,"retries":0,"failures":0}}');
INSERT INTO "destinations" VALUES('pay','{"budget":{"at":"2026-12-25T19:34:43.817Z","earned":[0.6,0,0,0,0,0,0,0,0,0]},"credentials":"60da54bb11","refusals":1,"last_failure":"Connected, request written, answered 402 Payment Required.","minute":{"at":"2026-12-25T19:34:00Z","attempts":6,"retries":0,"failures":5}}');
CREATE TABLE entries (
    id            INTEGER PRIMARY KEY,
    cause         TEXT NOT NULL,
    kind          TEXT NOT NULL,
    source        TEXT NOT NULL,
    severity      TEXT NOT NULL,
    state         TEXT NOT NULL,
    title         TEXT NOT NULL,
    detail        TEXT NOT NULL,
    doing         TEXT NOT NULL,
    advice        TEXT NOT NULL,
    runbook       TEXT NOT NULL,
    link          TEXT NOT NULL,
    dismissible   BOOLEAN NOT NULL,
    tally         INTEGER NOT NULL,
    send_id       INTEGER NOT NULL,
    caused_by     INTEGER NOT NULL,
    quiet_until   INTEGER NOT NULL,
    stale_at      INTEGER NOT NULL,
    opened_at     INTEGER NOT NULL,
    recurrences   INTEGER NOT NULL DEFAULT 0,
    taken_by      TEXT NOT NULL DEFAULT '',
    taken_at      INTEGER NOT NULL DEFAULT 0,
    snoozed_until INTEGER NOT NULL DEFAULT 0,
    closed_at     INTEGER NOT NULL DEFAULT 0,
    closed_by     TEXT NOT NULL DEFAULT ''
);
INSERT INTO "entries" VALUES(3771155944594276796,'probe:api','probe','api','critical','open','api is down','Tried GET http://127.0.0.1:34021 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 19:34:43 UTC, and has failed 2 checks in a row.','It is checked every 30 s, and this entry drains once it has passed 2 checks in a row.','Find out why it fails. If this is planned work, pause the probe.','','',0,0,0,0,0,0,1798227283761,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771155944670405023,'send:38lemb7l4aoe2','uncertain_send','pay','critical','open','May have arrived: Charge £42 «uncertain»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771155944663507394,0,0,0,1798227283797,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771155944680750573,'send:38lemb7lgr9s8','uncertain_send','pay','critical','resolved','May have arrived: Charge £42 «decided»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771155944676632456,0,0,0,1798227283802,0,'',0,0,1798227283822,'local');
INSERT INTO "entries" VALUES(3771155944693332803,'send:38lemb7lqhetk','uncertain_send','pay','critical','drained','May have arrived: Charge £42 «proved»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771155944686795700,0,0,0,1798227283808,0,'',0,0,1798227283825,'needsyou');
INSERT INTO "entries" VALUES(3771155944705547173,'send:38lemb7m61j0l','stalled_send','pay','critical','open','Did not arrive: Charge £42 «stalled»','It reached the limit of 1 attempt.','Retrying has stopped.','Send it again once the cause is mended, or cancel it.','','',0,0,3771155944698858517,0,0,0,1798227283814,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771155944739231978,'missed:pay','destination','pay','critical','open','pay missed 1 send','1 send expired unsent. The latest has the key missed.','A missed send is never sent, not even by a person.','Follow them up another way if they still matter. Then dismiss this.','','',1,1,0,0,0,0,1798227283830,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771155944751398820,'destination:pay','destination','pay','warning','open','pay is paused','The destination was paused by local: Maintenance.','Its sends stay queued until somebody resumes it.','Resume the destination when it is ready.','','',0,0,0,0,0,0,1798227283836,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771155944762612019,'external:local:disk','external','local','warning','open','Disk is nearly full','','This entry drains when the system that raised it clears it.','Deal with it there. If that system will never clear it, dismiss it.','','',1,0,0,0,0,0,1798227283841,0,'local',1798227283845,0,0,'');
CREATE TABLE entry_events (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    actor    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (entry_id, id)
) WITHOUT ROWID;
INSERT INTO "entry_events" VALUES(3771155944594276796,3771155944594529582,1798227283761,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944670405023,3771155944670405024,1798227283797,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944680750573,3771155944680750574,1798227283802,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944680750573,3771155944722824740,1798227283822,'local','resolved','local cancelled it.');
INSERT INTO "entry_events" VALUES(3771155944693332803,3771155944693332804,1798227283808,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944693332803,3771155944728912456,1798227283825,'needsyou','drained','The send is now sent.');
INSERT INTO "entry_events" VALUES(3771155944705547173,3771155944705971667,1798227283814,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944739231978,3771155944739231979,1798227283830,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944751398820,3771155944751658517,1798227283836,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771155944762612019,3771155944762612020,1798227283841,'local','raised','');
INSERT INTO "entry_events" VALUES(3771155944762612019,3771155944770410919,1798227283845,'local','taken','');
INSERT INTO "entry_events" VALUES(3771155944762612019,3771155944774687452,1798227283847,'local','noted','Clearing old logs.');
CREATE TABLE leases (
    name   TEXT PRIMARY KEY,
    holder INTEGER NOT NULL, -- a replica, or 0
    epoch  INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE lookups (
    send_id     INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    destination TEXT NOT NULL,
    due_at      INTEGER NOT NULL,
    until_at    INTEGER NOT NULL,
    tries       INTEGER NOT NULL
);
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "meta" VALUES('alive_at','"2026-12-25T19:34:51.717Z"');
INSERT INTO "meta" VALUES('configuration_parts','{"alerts.anything":"3229bbd433","channels.ops":"1199adba25","destinations.pay":"3e99cfa819","probes.api":"8e5c4441ab","retention":"669cf96756"}');
INSERT INTO "meta" VALUES('newest_configuration','"7324e562ad"');
INSERT INTO "meta" VALUES('probes_checked_at','"2026-12-25T19:34:43.884Z"');
CREATE TABLE pauses (
    kind     TEXT NOT NULL,
    source   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    actor    TEXT NOT NULL,
    since_at INTEGER NOT NULL,
    until_at INTEGER NOT NULL,
    PRIMARY KEY (kind, source)
) WITHOUT ROWID;
INSERT INTO "pauses" VALUES('destination','pay','Maintenance','local',1798227283836,0);
CREATE TABLE payloads (
    send_id  INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    digest   BLOB NOT NULL, -- of all that was handed over
    envelope BLOB NOT NULL, -- JSON: the payload but for its body
    body     BLOB NOT NULL
);
INSERT INTO "payloads" VALUES(3771155944651431621,X'C06CFA84DA4A52CDA84331863D83E231A0B66A60FBE8FFECA68C3307A5E5DD8D',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A2273656E74227D');
INSERT INTO "payloads" VALUES(3771155944663507394,X'4F2D0ADE6367713E4A186BC5DB7C6EE6578CB9655D4E05036C72CAFFFE10F9E3',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A2022756E6365727461696E227D');
INSERT INTO "payloads" VALUES(3771155944676632456,X'F6D5C1BBC351736F9502B3AA49F4AFA7864115D776C178A60879C5351BB3B1B6',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202264656369646564227D');
INSERT INTO "payloads" VALUES(3771155944686795700,X'D67E7EA0B3E473127E75B23828827FFA7093D762545582367F56BD2CBC09D5EE',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202270726F766564227D');
INSERT INTO "payloads" VALUES(3771155944698858517,X'2F5A10854160F055744E3F8FCA536E4D83F3EEF9864880D3FFDD5A2487891214',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A20227374616C6C6564227D');
INSERT INTO "payloads" VALUES(3771155944711744910,X'1F109F02E4F09D6C57104FDFF5B2C847AB24E09D061E33DC0B3FA23CB90317AF',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202272656675736564227D');
INSERT INTO "payloads" VALUES(3771155944734985564,X'44136FA355B3678A1146AD16F7E8649E94FB4FC21FE77E8310C060F61CAAFF8A',X'7B7D',X'');
INSERT INTO "payloads" VALUES(3771155944738925416,X'44136FA355B3678A1146AD16F7E8649E94FB4FC21FE77E8310C060F61CAAFF8A',X'7B7D',X'');
INSERT INTO "payloads" VALUES(3771155944758037621,X'EF64C255931F1567BA9E1D383BDBC9C5209FB818585A6E74249366476D200043',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6F637465742D73747265616D227D',X'FF00FE');
INSERT INTO "payloads" VALUES(3771155947121234551,X'C5E04BAB9C92482E307ED08EFFBC16AD89D8461EA964BC64E1784DB3E458AA47',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B2272756C65223A22616E797468696E67222C227469746C65223A22616E797468696E67222C22746872656164223A22616E797468696E672F33386C656D623975366B357066222C2273657175656E6365223A312C22737461747573223A22666972696E67222C226F63636173696F6E223A226669726564222C226174223A22323032362D31322D32355431393A33343A34342E3936335A222C2266697265645F6174223A22323032362D31322D32355431393A33343A34342E3936335A222C22636F756E74223A362C226E6577223A362C227365745F6173696465223A302C22656E7472696573223A5B7B226964223A2233386C656D62376A3261306473222C226B696E64223A2270726F6265222C22736F75726365223A22617069222C227365766572697479223A22637269746963616C222C227469746C65223A2261706920697320646F776E222C2264657461696C223A2254726965642047455420687474703A2F2F3132372E302E302E313A333430323120283120617474656D7074292E20497420616E7377657265642034303320466F7262696464656E2E20497420686173206265656E206661696C696E672073696E63652032352044656320323032362031393A33343A3433205554432C20616E6420686173206661696C6564203220636865636B7320696E206120726F772E222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E3736315A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C656D62376C6174386376222C226B696E64223A22756E6365727461696E5F73656E64222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A224D6179206861766520617272697665643A2043686172676520C2A3343220C2AB756E6365727461696EC2BB222C2264657461696C223A22436F6E6E65637465642C2072657175657374207772697474656E2C20616E7377657265642035303020496E7465726E616C20536572766572204572726F722E222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E3739375A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C656D62376D63646D7435222C226B696E64223A227374616C6C65645F73656E64222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A22446964206E6F74206172726976653A2043686172676520C2A3343220C2AB7374616C6C6564C2BB222C2264657461696C223A224974207265616368656420746865206C696D6974206F66203120617474656D70742E222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E3831345A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C656D62376E63686D3761222C226B696E64223A2264657374696E6174696F6E222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A22706179206D697373656420312073656E64222C2264657461696C223A22312073656E64206578706972656420756E73656E742E20546865206C61746573742068617320746865206B6579206D69737365642E222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E38335A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C656D62376E6F34767434222C226B696E64223A2264657374696E6174696F6E222C22736F75726365223A22706179222C227365766572697479223A227761726E696E67222C227469746C65223A2270617920697320706175736564222C2264657461696C223A225468652064657374696E6174696F6E2077617320706175736564206279206C6F63616C3A204D61696E74656E616E63652E222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E3833365A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C656D62376F327236396A222C226B696E64223A2265787465726E616C222C22736F75726365223A226C6F63616C222C227365766572697479223A227761726E696E67222C227469746C65223A224469736B206973206E6561726C792066756C6C222C2264657461696C223A22222C226F70656E65645F6174223A22323032362D31322D32355431393A33343A34332E3834315A222C2274616B656E5F6279223A226C6F63616C222C226E6577223A747275652C2275726C223A22227D5D2C2275726C223A22222C2261756469745F68656164223A2232343A38653765393563386363666438653030346261346135386230623539636338616632636163386637303561666135336237343366306634323363303438336364227D');
CREATE TABLE probe_checks (
    probe_id TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    slot     INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    detail   TEXT NOT NULL, -- JSON
    PRIMARY KEY (probe_id, slot)
);
INSERT INTO "probe_checks" VALUES('api',1,1798227283710,'{"at":"2026-12-25T19:34:43.71Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":2.4,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":2.4,"trace":{"connected_ms":1.1,"ready_ms":1.1,"written_ms":1.2,"first_byte_ms":2.3}}]}');
INSERT INTO "probe_checks" VALUES('api',2,1798227283833,'{"at":"2026-12-25T19:34:43.833Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":2.1,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":2.1,"trace":{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":2}}]}');
CREATE TABLE probe_hours (
    probe_id   TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    at         INTEGER NOT NULL,
    checks     INTEGER NOT NULL,
    failed     INTEGER NOT NULL,
    shaky      INTEGER NOT NULL,
    latency_us INTEGER NOT NULL, -- the sum, over the checks that did not fail
    PRIMARY KEY (probe_id, at)
) WITHOUT ROWID;
CREATE TABLE probe_signals (
    id       INTEGER PRIMARY KEY,
    probe_id TEXT NOT NULL,
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    text     TEXT NOT NULL
);
CREATE TABLE probes (
    id              TEXT PRIMARY KEY,
    fingerprint     TEXT NOT NULL,
    state           TEXT NOT NULL,
    since_at        INTEGER NOT NULL,
    next_at         INTEGER NOT NULL,
    paused          BOOLEAN NOT NULL,
    passes          INTEGER NOT NULL, -- in a row, as are the next two
    failures        INTEGER NOT NULL,
    setbacks        INTEGER NOT NULL, -- checks that were throttled or whose credentials were rejected
    refused         BOOLEAN NOT NULL,
    passed_at       INTEGER NOT NULL,
    failing_since   INTEGER NOT NULL,
    recovered_at    INTEGER NOT NULL,
    count_from      INTEGER NOT NULL, -- a heartbeat's clock
    started_at      INTEGER NOT NULL,
    cert_subject    TEXT NOT NULL,
    cert_expires_at INTEGER NOT NULL,
    latest          TEXT NOT NULL,    -- JSON: the last check
    strip           BLOB NOT NULL,    -- the last checks, a few bytes each
    kept            INTEGER NOT NULL, -- how many checks have gone to probe_checks
    hour_at         INTEGER NOT NULL, -- this and the rest: the row of probe_hours that is being counted
    hour_checks     INTEGER NOT NULL,
    hour_failed     INTEGER NOT NULL,
    hour_shaky      INTEGER NOT NULL,
    hour_latency_us INTEGER NOT NULL
);
INSERT INTO "probes" VALUES('api','8e5c4441ab','down',1798227283761,1798227313833,0,0,2,0,1,0,1798227283710,0,0,0,'',0,'{"at":"2026-12-25T19:34:43.833Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":2.1,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":2.1,"trace":{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":2}}]}',X'6B2EC5534019999A666B2EC5534006666666',2,1798225200000,2,2,0,0);
CREATE TABLE replicas (
    id         INTEGER PRIMARY KEY,
    wants      TEXT NOT NULL, -- JSON: the leases that it would hold
    expires_at INTEGER NOT NULL
);
CREATE TABLE rules (
    id     TEXT PRIMARY KEY,
    notice TEXT NOT NULL -- JSON: its latest notice, which is its state
) WITHOUT ROWID;
INSERT INTO "rules" VALUES('anything','{"rule":"anything","title":"anything","thread":"anything/38lemb9u6k5pf","sequence":1,"status":"firing","occasion":"fired","at":"2026-12-25T19:34:44.963Z","fired_at":"2026-12-25T19:34:44.963Z","count":6,"new":6,"set_aside":0,"entries":[{"id":"38lemb7j2a0ds","kind":"probe","source":"api","severity":"critical","title":"api is down","detail":"Tried GET http://127.0.0.1:34021 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 19:34:43 UTC, and has failed 2 checks in a row.","opened_at":"2026-12-25T19:34:43.761Z","new":true,"url":""},{"id":"38lemb7lat8cv","kind":"uncertain_send","source":"pay","severity":"critical","title":"May have arrived: Charge £42 «uncertain»","detail":"Connected, request written, answered 500 Internal Server Error.","opened_at":"2026-12-25T19:34:43.797Z","new":true,"url":""},{"id":"38lemb7mcdmt5","kind":"stalled_send","source":"pay","severity":"critical","title":"Did not arrive: Charge £42 «stalled»","detail":"It reached the limit of 1 attempt.","opened_at":"2026-12-25T19:34:43.814Z","new":true,"url":""},{"id":"38lemb7nchm7a","kind":"destination","source":"pay","severity":"critical","title":"pay missed 1 send","detail":"1 send expired unsent. The latest has the key missed.","opened_at":"2026-12-25T19:34:43.83Z","new":true,"url":""},{"id":"38lemb7no4vt4","kind":"destination","source":"pay","severity":"warning","title":"pay is paused","detail":"The destination was paused by local: Maintenance.","opened_at":"2026-12-25T19:34:43.836Z","new":true,"url":""},{"id":"38lemb7o2r69j","kind":"external","source":"local","severity":"warning","title":"Disk is nearly full","detail":"","opened_at":"2026-12-25T19:34:43.841Z","taken_by":"local","new":true,"url":""}],"url":"","audit_head":"24:8e7e95c8ccfd8e004ba4a58b0b59cc8af2cac8f705afa53b743f0f423c0483cd"}');
CREATE TABLE schema_versions (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "schema_versions" VALUES(1,0,1,'2026-12-25 19:34:43');
INSERT INTO "schema_versions" VALUES(2,1,1,'2026-12-25 19:34:43');
CREATE TABLE send_counts (
    destination TEXT NOT NULL,
    state       TEXT NOT NULL,
    lane        INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    PRIMARY KEY (destination, state, lane)
) WITHOUT ROWID;
INSERT INTO "send_counts" VALUES('channel:ops','queued',0,0);
INSERT INTO "send_counts" VALUES('channel:ops','sending',0,0);
INSERT INTO "send_counts" VALUES('channel:ops','sent',0,1);
INSERT INTO "send_counts" VALUES('pay','cancelled',0,1);
INSERT INTO "send_counts" VALUES('pay','missed',0,1);
INSERT INTO "send_counts" VALUES('pay','queued',0,1);
INSERT INTO "send_counts" VALUES('pay','refused',0,2);
INSERT INTO "send_counts" VALUES('pay','sending',0,0);
INSERT INTO "send_counts" VALUES('pay','sent',0,2);
INSERT INTO "send_counts" VALUES('pay','stalled',0,1);
INSERT INTO "send_counts" VALUES('pay','uncertain',0,1);
CREATE TABLE send_events (
    send_id INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    times   INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    actor   TEXT NOT NULL,
    text    TEXT NOT NULL,
    proves  BOOLEAN NOT NULL,
    body    BLOB NOT NULL,
    PRIMARY KEY (send_id, id)
) WITHOUT ROWID;
INSERT INTO "send_events" VALUES(3771155944663507394,3771155944670405022,1798227283797,1798227283797,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771155944676632456,3771155944680016466,1798227283802,1798227283802,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771155944676632456,3771155944722810633,1798227283822,1798227283822,1,'decision','local','local cancelled it.',0,X'526566756E64656420696E73746561642E');
INSERT INTO "send_events" VALUES(3771155944686795700,3771155944692970874,1798227283808,1798227283808,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771155944686795700,3771155944728339690,1798227283825,1798227283825,1,'receipt','needsyou','The provider sent a receipt. That proves that it arrived.',1,X'7B226B6579223A202270726F766564222C202270616964223A20747275657D');
INSERT INTO "send_events" VALUES(3771155944698858517,3771155944705547172,1798227283814,1798227283814,1,'stalled','needsyou','It reached the limit of 1 attempt.',0,X'');
INSERT INTO "send_events" VALUES(3771155944738925416,3771155944738925417,1798227283830,1798227283830,1,'missed','needsyou','It expired before it could be sent.',0,X'');
CREATE TABLE send_words (
    send_id INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    words   TEXT NOT NULL -- the key, summary and labels, in lower case
);
INSERT INTO "send_words" VALUES(3771155944651431621,'sent
');
INSERT INTO "send_words" VALUES(3771155944663507394,'uncertain
charge £42 «uncertain»
order=uncertain');
INSERT INTO "send_words" VALUES(3771155944676632456,'decided
charge £42 «decided»
order=decided');
INSERT INTO "send_words" VALUES(3771155944686795700,'proved
charge £42 «proved»
order=proved');
INSERT INTO "send_words" VALUES(3771155944698858517,'stalled
charge £42 «stalled»
order=stalled');
INSERT INTO "send_words" VALUES(3771155944711744910,'refused
charge £42 «refused»
order=refused');
INSERT INTO "send_words" VALUES(3771155944734985564,'blocked

blocked=yes');
INSERT INTO "send_words" VALUES(3771155944738925416,'missed
');
INSERT INTO "send_words" VALUES(3771155944758037621,'queued
');
INSERT INTO "send_words" VALUES(3771155947121234551,'anything/38lemb9u6k5pf/1
anything: 6 open entries');
CREATE TABLE sends (
    id           INTEGER PRIMARY KEY,
    destination  TEXT NOT NULL,
    key          TEXT NOT NULL,
    state        TEXT NOT NULL,
    version      INTEGER NOT NULL,
    due_at       INTEGER NOT NULL,
    metered      BOOLEAN NOT NULL, -- Its next attempt is paid from the retry budget.
    limit_at     INTEGER NOT NULL, -- When time alone changes it.
    expires_at   INTEGER NOT NULL,
    deadline_at  INTEGER NOT NULL,
    attempt      INTEGER NOT NULL,
    tries        INTEGER NOT NULL,
    started_at   INTEGER NOT NULL,
    report_by    INTEGER NOT NULL,
    scope        TEXT NOT NULL,
    doubt_at     INTEGER NOT NULL,
    doubt_scope  TEXT NOT NULL,
    unanswered   BOOLEAN NOT NULL,
    permit       BOOLEAN NOT NULL,
    refreshed    BOOLEAN NOT NULL,
    decision     TEXT NOT NULL,
    decided_by   TEXT NOT NULL,
    updated_at   INTEGER NOT NULL,
    notice       BOOLEAN NOT NULL, -- The service made it, so it causes no other.
    summary      TEXT NOT NULL,
    labels       TEXT NOT NULL, -- JSON, or empty
    link         TEXT NOT NULL,
    reason       TEXT NOT NULL,
    size         INTEGER NOT NULL
);
INSERT INTO "sends" VALUES(3771155944651431621,'pay','sent','sent',3,1798227283859,0,0,0,1798230883790,1,1,1798227283790,1798227343790,'',0,'',0,0,0,'','',1798227283792,0,'','','','Connected, request written, answered 200 OK.',49);
INSERT INTO "sends" VALUES(3771155944663507394,'pay','uncertain','uncertain',3,1798227284146,0,0,0,1798230883795,1,1,1798227283795,1798227343795,'',1798227283795,'',1,0,0,'','',1798227283797,0,'Charge £42 «uncertain»','{"order":"uncertain"}','','Connected, request written, answered 500 Internal Server Error.',55);
INSERT INTO "sends" VALUES(3771155944676632456,'pay','decided','cancelled',4,1798227284198,0,0,0,1798230883800,1,1,1798227283800,1798227343800,'',1798227283800,'',1,0,0,'cancel','local',1798227283822,0,'Charge £42 «decided»','{"order":"decided"}','','local cancelled it.',53);
INSERT INTO "sends" VALUES(3771155944686795700,'pay','proved','sent',4,1798227284659,0,0,0,1798230883806,1,1,1798227283806,1798227343806,'',0,'',0,0,0,'','',1798227283825,0,'Charge £42 «proved»','{"order":"proved"}','','A receipt from the provider proves that it arrived.',52);
INSERT INTO "sends" VALUES(3771155944698858517,'pay','stalled','stalled',3,1798227284649,0,0,0,1798230883812,1,1,1798227283812,1798227343812,'',0,'',0,0,0,'','',1798227283814,0,'Charge £42 «stalled»','{"order":"stalled"}','','It reached the limit of 1 attempt.',53);
INSERT INTO "sends" VALUES(3771155944711744910,'pay','refused','refused',3,1798227284576,0,0,0,1798230883817,1,1,1798227283817,1798227343817,'',0,'',0,0,0,'','',1798227283820,0,'Charge £42 «refused»','{"order":"refused"}','','Connected, request written, answered 402 Payment Required.',53);
INSERT INTO "sends" VALUES(3771155944734985564,'pay','blocked','refused',1,1798227283828,0,0,0,0,0,0,0,0,'',0,'',0,0,0,'','',1798227283828,0,'','{"blocked":"yes"}','','The house rule "blocked" refused it: labels.blocked is "yes".',2);
INSERT INTO "sends" VALUES(3771155944738925416,'pay','missed','missed',1,1798227283830,0,0,1577836800000,0,0,0,0,0,'',0,'',0,0,0,'','',1798227283830,0,'','','','It expired before it could be sent.',2);
INSERT INTO "sends" VALUES(3771155944758037621,'pay','queued','queued',1,1798227283839,0,0,0,0,0,0,0,0,'',0,'',0,0,0,'','',1798227283839,0,'','','','',46);
INSERT INTO "sends" VALUES(3771155947121234551,'channel:ops','anything/38lemb9u6k5pf/1','sent',3,1798227285126,0,0,0,0,1,1,1798227284967,1798227329967,'',0,'',0,0,0,'','',1798227284970,1,'anything: 6 open entries','','','Connected, request written, answered 200 OK.',1853);
CREATE TABLE sign_ins (
    digest     TEXT PRIMARY KEY, -- of the ticket in the cookie
    name       TEXT NOT NULL,
    credential TEXT NOT NULL,    -- a fingerprint of the password's hash
    origin     TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    signed_out BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
CREATE INDEX audit_by_action ON audit (action, seq);
CREATE INDEX audit_by_actor ON audit (actor, seq);
CREATE INDEX audit_by_actor_and_action ON audit (actor, action, seq);
CREATE INDEX audit_by_subject ON audit (subject, seq);
CREATE INDEX audit_by_time ON audit (at, seq);
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_only_append BEFORE INSERT ON audit
WHEN NEW.seq <> COALESCE((SELECT MAX(seq) FROM audit), 0) + 1
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
CREATE UNIQUE INDEX entries_one_open ON entries (cause) WHERE state = 'open';
CREATE INDEX entries_by_cause ON entries (cause, closed_at);
CREATE INDEX entries_by_state ON entries (state, id);
CREATE INDEX entries_by_staleness ON entries (stale_at) WHERE stale_at > 0;
CREATE INDEX entries_by_parent ON entries (caused_by) WHERE caused_by > 0;
CREATE INDEX entries_inbox ON entries (state, caused_by, kind, source, severity, opened_at, id,
    snoozed_until, send_id, dismissible, taken_by, quiet_until, recurrences) WHERE state = 'open';
CREATE INDEX entries_by_closing ON entries (closed_at, id, kind, source, severity) WHERE closed_at > 0;
CREATE UNIQUE INDEX sends_by_key ON sends (key, destination);
CREATE INDEX sends_by_state ON sends (destination, state, id);
CREATE INDEX sends_due ON sends (destination, metered, due_at, id) WHERE state = 'queued';
CREATE INDEX sends_limited ON sends (destination, metered, limit_at, due_at) WHERE limit_at > 0;
CREATE INDEX lookups_due ON lookups (destination, due_at);
CREATE INDEX probes_by_state ON probes (state, id);
CREATE INDEX sign_ins_by_name ON sign_ins (name, origin);
CREATE INDEX deliveries_by_rule ON deliveries (rule, send_id);
CREATE INDEX deliveries_by_channel ON deliveries (channel, send_id);
CREATE INDEX bulk_sends_by_send ON bulk_sends (send_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('schema_versions',2);
COMMIT;
