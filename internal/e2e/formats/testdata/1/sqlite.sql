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
INSERT INTO "announced" VALUES('anything',3771167396375827417,1,1798232744396,0,'critical');
INSERT INTO "announced" VALUES('anything',3771167396428477027,1,1798232744421,0,'critical');
INSERT INTO "announced" VALUES('anything',3771167396461937040,1,1798232744437,0,'critical');
INSERT INTO "announced" VALUES('anything',3771167396497914238,1,1798232744454,0,'critical');
INSERT INTO "announced" VALUES('anything',3771167396512801807,1,1798232744461,0,'warning');
INSERT INTO "announced" VALUES('anything',3771167396524976609,1,1798232744467,0,'warning');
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
INSERT INTO "attempts" VALUES(3771167396414188241,1,1798232744414,1798232744416,'sent',200,'Connected, request written, answered 200 OK.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167396424567833,1,1798232744419,1798232744421,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.3,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167396436721751,1,1798232744425,1798232744427,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":1}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167396446944625,1,1798232744430,1798232744432,'unknown',500,'Connected, request written, answered 500 Internal Server Error.','{"connected_ms":0.1,"ready_ms":0.2,"written_ms":0.2,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167396457650546,1,1798232744435,1798232744437,'unsent',408,'Connected, request written, answered 408 Request Timeout.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.2,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167396468588389,1,1798232744440,1798232744442,'refused',402,'Connected, request written, answered 402 Payment Required.','{"connected_ms":0.2,"ready_ms":0.2,"written_ms":0.3,"first_byte_ms":0.9}',X'7B226964223A2263685F31227D');
INSERT INTO "attempts" VALUES(3771167398900566896,1,1798232745601,1798232745604,'sent',200,'Connected, request written, answered 200 OK.','{"connected_ms":0.3,"ready_ms":0.4,"written_ms":0.4,"first_byte_ms":1.3}',X'7B226964223A2263685F31227D');
CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL, -- JSON: names to text
    hash    TEXT NOT NULL
);
INSERT INTO "audit" VALUES(1,1798232744339,'needsyou','config.changed','config:535401145f','{"added":"alerts.anything, channels.ops, destinations.pay, probes.api, retention"}','8577d9e2b693ca5aa424eba14b9e3a8103414d56911f9d8f903b19f9119a43e2');
INSERT INTO "audit" VALUES(2,1798232744396,'needsyou','probe.refused','probe:api','{"reason":"It answered 403 Forbidden."}','db1047d555bdfe832160f4fe54b73af2d2fe5efe946a7d181a4da3e7ca5e98b9');
INSERT INTO "audit" VALUES(3,1798232744396,'needsyou','entry.raised','entry:38lf0ogso84up','{"kind":"probe","source":"api","title":"api is down"}','31781e1ce1dc80ac9d54e7996854bfce2dc1e617e6fec8bb472bc35c79ae43f4');
INSERT INTO "audit" VALUES(4,1798232744421,'needsyou','send.uncertain','send:38lf0ogu6nj0p','{"attempts":"1","cause":"http_500","destination":"pay","key":"uncertain","outcome":"unknown","status":"500"}','2ab8042a42fea83c1983f4350abc7085deb40aed6775a00afb20ea328bea50ca');
INSERT INTO "audit" VALUES(5,1798232744421,'needsyou','entry.raised','entry:38lf0oguaesj3','{"kind":"uncertain_send","send":"38lf0ogu6nj0p","source":"pay"}','dbe4afb0d1d2f96580e6771802e20c1bc3669046de5306445f2d67e237108cb9');
INSERT INTO "audit" VALUES(6,1798232744427,'needsyou','send.uncertain','send:38lf0oguiag2n','{"attempts":"1","cause":"http_500","destination":"pay","key":"decided","outcome":"unknown","status":"500"}','42b207a68ec4653f7788ef96456ae34febcc337664bac8a58389ff2dcb5e23e8');
INSERT INTO "audit" VALUES(7,1798232744427,'needsyou','entry.raised','entry:38lf0ogummplj','{"kind":"uncertain_send","send":"38lf0oguiag2n","source":"pay"}','25b8c605be15350aa42aef7c2b6715bde3652a57d19e159e8d09336b0edf5765');
INSERT INTO "audit" VALUES(8,1798232744432,'needsyou','send.uncertain','send:38lf0ogus2fbh','{"attempts":"1","cause":"http_500","destination":"pay","key":"proved","outcome":"unknown","status":"500"}','2de4de5433dbb1acb5fd4f906274563a49e669a6e6674136ced647e9d4dc8260');
INSERT INTO "audit" VALUES(9,1798232744432,'needsyou','entry.raised','entry:38lf0ogv0g4dv','{"kind":"uncertain_send","send":"38lf0ogus2fbh","source":"pay"}','4a87d2c25340a889f109824c642a959579bbdc97effcc14d86066f082fcae89f');
INSERT INTO "audit" VALUES(10,1798232744437,'needsyou','send.stalled','send:38lf0ogv696bi','{"attempts":"1","cause":"http_408","destination":"pay","key":"stalled","outcome":"unsent","status":"408"}','04c6bc06e5a3d8975f70047ca183af3787a97743b6eb922c87088819de2acb7e');
INSERT INTO "audit" VALUES(11,1798232744437,'needsyou','entry.raised','entry:38lf0ogvac0cg','{"kind":"stalled_send","send":"38lf0ogv696bi","source":"pay"}','44c70e8b616b66ce595b7324d838ed8fbc678b8639e68cb8f5f768682d0a2337');
INSERT INTO "audit" VALUES(12,1798232744442,'needsyou','send.refused','send:38lf0ogvgmvr5','{"attempts":"1","cause":"http_402","destination":"pay","key":"refused","outcome":"refused","status":"402"}','4142fee4c02987ad7f1cef666c2494441ba3b423d7fd00a51e3fb56a2a741bcb');
INSERT INTO "audit" VALUES(13,1798232744445,'local','send.decided','send:38lf0oguiag2n','{"action":"cancel","attempts":"1","destination":"pay","in_doubt":"true","key":"decided","note":"Refunded instead.","was":"uncertain"}','c971e322f4a17bdee44a264a155210526677bc52e77770a0967856644b12e514');
INSERT INTO "audit" VALUES(14,1798232744445,'local','entry.resolved','entry:38lf0ogummplj','{"kind":"uncertain_send","note":"local cancelled it.","send":"38lf0oguiag2n","source":"pay"}','81bdc305865ed6b466271ba0509978c0d3ceb18b180b84ac92e80cd532590adc');
INSERT INTO "audit" VALUES(15,1798232744449,'needsyou','entry.drained','entry:38lf0ogv0g4dv','{"kind":"uncertain_send","note":"The send is now sent.","send":"38lf0ogus2fbh","source":"pay"}','23787737f1781b6bee2cb65778190e1a09f0132464d6fdec5596cbcdd3e82860');
INSERT INTO "audit" VALUES(16,1798232744449,'needsyou','send.proved','send:38lf0ogus2fbh','{"attempts":"1","by":"receipt","destination":"pay","key":"proved","was":"uncertain"}','91a276fcfb1843660a713ac97f8ee09f33a65c65c692debf9276f0893225ba05');
INSERT INTO "audit" VALUES(17,1798232744451,'needsyou','send.refused','send:38lf0oh06vqcj','{"destination":"pay","key":"blocked","rule":"blocked"}','6f608e473ec7fa33fce5bbd7ff4e603e82135b86a5de0de0bc788ab7c8d16ca7');
INSERT INTO "audit" VALUES(18,1798232744454,'needsyou','send.missed','send:38lf0oh0clubs','{"destination":"pay","key":"missed"}','d2bd52bdd471ca625b9f800aab573982e299cecd7482397a1e1d700d57574e56');
INSERT INTO "audit" VALUES(19,1798232744454,'needsyou','entry.raised','entry:38lf0oh0clubu','{"kind":"destination","source":"pay","title":"pay missed 1 send"}','d2328b70bf6c5ff0a19082e298bfaf3058f38e7d8e0420fd1d04b179f7988f01');
INSERT INTO "audit" VALUES(20,1798232744461,'local','destination.paused','destination:pay','{"reason":"Maintenance"}','f21d94e1b4003af8d77672cae8c66362658975e42244131a0e37bdacc1537164');
INSERT INTO "audit" VALUES(21,1798232744461,'needsyou','entry.raised','entry:38lf0oh0qs90f','{"kind":"destination","source":"pay","title":"pay is paused"}','ae2454bd807a3211cce96d5bfeea40f6335dd276b3afa53d6caf32e044415243');
INSERT INTO "audit" VALUES(22,1798232744467,'local','entry.raised','entry:38lf0oh16fqf1','{"kind":"external","source":"local","title":"Disk is nearly full"}','96a4137008c9cdb0956993e9bcc94a23cfe5a514725dc28dd1614df1ee7ccbc1');
INSERT INTO "audit" VALUES(23,1798232744471,'local','entry.taken','entry:38lf0oh16fqf1','{"kind":"external","source":"local","title":"Disk is nearly full"}','ca4bbeb93c19e336d3019ad7295751a1c1257c36f4f5ffe44363248c95d0181e');
INSERT INTO "audit" VALUES(24,1798232744473,'local','entry.noted','entry:38lf0oh16fqf1','{"kind":"external","note":"Clearing old logs.","source":"local","title":"Disk is nearly full"}','8a2033dc79b475ca572d240a25f9f2c92b4ea40917e5ee40f09bac3119bd0e83');
INSERT INTO "audit" VALUES(25,1798232745597,'needsyou','alert.fired','rule:anything','{"channels":"ops","count":"6","sequence":"1"}','86e8c3e802720c20ed62f1464c0c5def71a27554ff7c6b19b80e2b1b98a9d8ed');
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
INSERT INTO "deliveries" VALUES('anything','ops',1,'firing','Needs you: api is down, and 5 more',1798232745600,3771167398900566896);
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
INSERT INTO "destinations" VALUES('channel:ops','{"budget":{"at":"2026-12-25T21:05:45.601Z","earned":[0.1,0,0,0,0,0,0,0,0,0]},"credentials":"c5c45df565","minute":{"at":"2026-12-25T21:05:00Z","attempts":1,"retries":0,"failures":0}}');
INSERT INTO "destinations" VALUES('pay','{"budget":{"at":"2026-12-25T21:05:44.44Z","earned":[0.6,0,0,0,0,0,0,0,0,0]},"credentials":"a86f2155e9","refusals":1,"last_failure":"Connected, request written, answered 402 Payment Required.","minute":{"at":"2026-12-25T21:05:00Z","attempts":6,"retries":0,"failures":5}}');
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
INSERT INTO "entries" VALUES(3771167396375827417,'probe:api','probe','api','critical','open','api is down','Tried GET http://127.0.0.1:33669 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 21:05:44 UTC, and has failed 2 checks in a row.','It is checked every 30 s, and this entry drains once it has passed 2 checks in a row.','Find out why it fails. If this is planned work, pause the probe.','','',0,0,0,0,0,0,1798232744396,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771167396428477027,'send:38lf0ogu6nj0p','uncertain_send','pay','critical','open','May have arrived: Charge £42 «uncertain»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771167396424567833,0,0,0,1798232744421,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771167396441319091,'send:38lf0oguiag2n','uncertain_send','pay','critical','resolved','May have arrived: Charge £42 «decided»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771167396436721751,0,0,0,1798232744427,0,'',0,0,1798232744445,'local');
INSERT INTO "entries" VALUES(3771167396451586495,'send:38lf0ogus2fbh','uncertain_send','pay','critical','drained','May have arrived: Charge £42 «proved»','Connected, request written, answered 500 Internal Server Error.','It will not be sent again unless a person says so. If the provider proves that it arrived, this clears by itself.','Check with the provider, then mark it as sent, send it again or cancel it.','','',0,0,3771167396446944625,0,0,0,1798232744432,0,'',0,0,1798232744449,'needsyou');
INSERT INTO "entries" VALUES(3771167396461937040,'send:38lf0ogv696bi','stalled_send','pay','critical','open','Did not arrive: Charge £42 «stalled»','It reached the limit of 1 attempt.','Retrying has stopped.','Send it again once the cause is mended, or cancel it.','','',0,0,3771167396457650546,0,0,0,1798232744437,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771167396497914238,'missed:pay','destination','pay','critical','open','pay missed 1 send','1 send expired unsent. The latest has the key missed.','A missed send is never sent, not even by a person.','Follow them up another way if they still matter. Then dismiss this.','','',1,1,0,0,0,0,1798232744454,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771167396512801807,'destination:pay','destination','pay','warning','open','pay is paused','The destination was paused by local: Maintenance.','Its sends stay queued until somebody resumes it.','Resume the destination when it is ready.','','',0,0,0,0,0,0,1798232744461,0,'',0,0,0,'');
INSERT INTO "entries" VALUES(3771167396524976609,'external:local:disk','external','local','warning','open','Disk is nearly full','','This entry drains when the system that raised it clears it.','Deal with it there. If that system will never clear it, dismiss it.','','',1,0,0,0,0,0,1798232744467,0,'local',1798232744471,0,0,'');
CREATE TABLE entry_events (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    actor    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (entry_id, id)
) WITHOUT ROWID;
INSERT INTO "entry_events" VALUES(3771167396375827417,3771167396376457393,1798232744396,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396428477027,3771167396428477028,1798232744421,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396441319091,3771167396441332793,1798232744427,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396441319091,3771167396478782178,1798232744445,'local','resolved','local cancelled it.');
INSERT INTO "entry_events" VALUES(3771167396451586495,3771167396451586496,1798232744432,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396451586495,3771167396487205478,1798232744449,'needsyou','drained','The send is now sent.');
INSERT INTO "entry_events" VALUES(3771167396461937040,3771167396462361038,1798232744437,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396497914238,3771167396497914239,1798232744454,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396512801807,3771167396512801808,1798232744461,'needsyou','raised','');
INSERT INTO "entry_events" VALUES(3771167396524976609,3771167396524976610,1798232744467,'local','raised','');
INSERT INTO "entry_events" VALUES(3771167396524976609,3771167396532948103,1798232744471,'local','taken','');
INSERT INTO "entry_events" VALUES(3771167396524976609,3771167396537535065,1798232744473,'local','noted','Clearing old logs.');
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
INSERT INTO "meta" VALUES('alive_at','"2026-12-25T21:05:52.362Z"');
INSERT INTO "meta" VALUES('configuration_parts','{"alerts.anything":"3229bbd433","channels.ops":"3cc25c0b82","destinations.pay":"d89b37b613","probes.api":"88eadf50d7","retention":"669cf96756"}');
INSERT INTO "meta" VALUES('newest_configuration','"535401145f"');
INSERT INTO "meta" VALUES('probes_checked_at','"2026-12-25T21:05:44.509Z"');
CREATE TABLE pauses (
    kind     TEXT NOT NULL,
    source   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    actor    TEXT NOT NULL,
    since_at INTEGER NOT NULL,
    until_at INTEGER NOT NULL,
    PRIMARY KEY (kind, source)
) WITHOUT ROWID;
INSERT INTO "pauses" VALUES('destination','pay','Maintenance','local',1798232744461,0);
CREATE TABLE payloads (
    send_id  INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    digest   BLOB NOT NULL, -- of all that was handed over
    envelope BLOB NOT NULL, -- JSON: the payload but for its body
    body     BLOB NOT NULL
);
INSERT INTO "payloads" VALUES(3771167396414188241,X'C06CFA84DA4A52CDA84331863D83E231A0B66A60FBE8FFECA68C3307A5E5DD8D',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A2273656E74227D');
INSERT INTO "payloads" VALUES(3771167396424567833,X'4F2D0ADE6367713E4A186BC5DB7C6EE6578CB9655D4E05036C72CAFFFE10F9E3',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A2022756E6365727461696E227D');
INSERT INTO "payloads" VALUES(3771167396436721751,X'F6D5C1BBC351736F9502B3AA49F4AFA7864115D776C178A60879C5351BB3B1B6',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202264656369646564227D');
INSERT INTO "payloads" VALUES(3771167396446944625,X'D67E7EA0B3E473127E75B23828827FFA7093D762545582367F56BD2CBC09D5EE',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202270726F766564227D');
INSERT INTO "payloads" VALUES(3771167396457650546,X'2F5A10854160F055744E3F8FCA536E4D83F3EEF9864880D3FFDD5A2487891214',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A20227374616C6C6564227D');
INSERT INTO "payloads" VALUES(3771167396468588389,X'1F109F02E4F09D6C57104FDFF5B2C847AB24E09D061E33DC0B3FA23CB90317AF',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B226B6579223A202272656675736564227D');
INSERT INTO "payloads" VALUES(3771167396491946387,X'44136FA355B3678A1146AD16F7E8649E94FB4FC21FE77E8310C060F61CAAFF8A',X'7B7D',X'');
INSERT INTO "payloads" VALUES(3771167396497914236,X'44136FA355B3678A1146AD16F7E8649E94FB4FC21FE77E8310C060F61CAAFF8A',X'7B7D',X'');
INSERT INTO "payloads" VALUES(3771167396521300299,X'EF64C255931F1567BA9E1D383BDBC9C5209FB818585A6E74249366476D200043',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6F637465742D73747265616D227D',X'FF00FE');
INSERT INTO "payloads" VALUES(3771167398900566896,X'A63EA282075933617BC34A735CBEC61040B86541A5466DDE808081577107221F',X'7B22636F6E74656E745F74797065223A226170706C69636174696F6E2F6A736F6E227D',X'7B2272756C65223A22616E797468696E67222C227469746C65223A22616E797468696E67222C22746872656164223A22616E797468696E672F33386C66306F6A37716E713232222C2273657175656E6365223A312C22737461747573223A22666972696E67222C226F63636173696F6E223A226669726564222C226174223A22323032362D31322D32355432313A30353A34352E3539375A222C2266697265645F6174223A22323032362D31322D32355432313A30353A34352E3539375A222C22636F756E74223A362C226E6577223A362C227365745F6173696465223A302C22656E7472696573223A5B7B226964223A2233386C66306F67736F38347570222C226B696E64223A2270726F6265222C22736F75726365223A22617069222C227365766572697479223A22637269746963616C222C227469746C65223A2261706920697320646F776E222C2264657461696C223A2254726965642047455420687474703A2F2F3132372E302E302E313A333336363920283120617474656D7074292E20497420616E7377657265642034303320466F7262696464656E2E20497420686173206265656E206661696C696E672073696E63652032352044656320323032362032313A30353A3434205554432C20616E6420686173206661696C6564203220636865636B7320696E206120726F772E222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3339365A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C66306F67756165736A33222C226B696E64223A22756E6365727461696E5F73656E64222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A224D6179206861766520617272697665643A2043686172676520C2A3343220C2AB756E6365727461696EC2BB222C2264657461696C223A22436F6E6E65637465642C2072657175657374207772697474656E2C20616E7377657265642035303020496E7465726E616C20536572766572204572726F722E222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3432315A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C66306F67766163306367222C226B696E64223A227374616C6C65645F73656E64222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A22446964206E6F74206172726976653A2043686172676520C2A3343220C2AB7374616C6C6564C2BB222C2264657461696C223A224974207265616368656420746865206C696D6974206F66203120617474656D70742E222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3433375A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C66306F6830636C756275222C226B696E64223A2264657374696E6174696F6E222C22736F75726365223A22706179222C227365766572697479223A22637269746963616C222C227469746C65223A22706179206D697373656420312073656E64222C2264657461696C223A22312073656E64206578706972656420756E73656E742E20546865206C61746573742068617320746865206B6579206D69737365642E222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3435345A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C66306F68307173393066222C226B696E64223A2264657374696E6174696F6E222C22736F75726365223A22706179222C227365766572697479223A227761726E696E67222C227469746C65223A2270617920697320706175736564222C2264657461696C223A225468652064657374696E6174696F6E2077617320706175736564206279206C6F63616C3A204D61696E74656E616E63652E222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3436315A222C226E6577223A747275652C2275726C223A22227D2C7B226964223A2233386C66306F68313666716631222C226B696E64223A2265787465726E616C222C22736F75726365223A226C6F63616C222C227365766572697479223A227761726E696E67222C227469746C65223A224469736B206973206E6561726C792066756C6C222C2264657461696C223A22222C226F70656E65645F6174223A22323032362D31322D32355432313A30353A34342E3436375A222C2274616B656E5F6279223A226C6F63616C222C226E6577223A747275652C2275726C223A22227D5D2C2275726C223A22222C2261756469745F68656164223A2232343A38613230333364633739623437356361353732643234306132356639663263393262346561343039313765356565343066303962616333313139626430653833227D');
CREATE TABLE probe_checks (
    probe_id TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    slot     INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    detail   TEXT NOT NULL, -- JSON
    PRIMARY KEY (probe_id, slot)
);
INSERT INTO "probe_checks" VALUES('api',1,1798232744345,'{"at":"2026-12-25T21:05:44.345Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":1.7,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":1.7,"trace":{"connected_ms":0.6,"ready_ms":0.6,"written_ms":0.8,"first_byte_ms":1.6}}]}');
INSERT INTO "probe_checks" VALUES('api',2,1798232744458,'{"at":"2026-12-25T21:05:44.458Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":1.6,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":1.6,"trace":{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.6}}]}');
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
INSERT INTO "probes" VALUES('api','88eadf50d7','down',1798232744396,1798232774458,0,0,2,0,1,0,1798232744345,0,0,0,'',0,'{"at":"2026-12-25T21:05:44.458Z","result":"failed","text":"It answered 403 Forbidden.","latency_ms":1.6,"attempts":[{"passed":false,"text":"It answered 403 Forbidden.","latency_ms":1.6,"trace":{"connected_ms":0.2,"ready_ms":0.3,"written_ms":0.4,"first_byte_ms":1.6}}]}',X'6B2EDAA83FD9999A666B2EDAA83FCCCCCD66',2,1798232400000,2,2,0,0);
CREATE TABLE replicas (
    id         INTEGER PRIMARY KEY,
    wants      TEXT NOT NULL, -- JSON: the leases that it would hold
    expires_at INTEGER NOT NULL
);
CREATE TABLE rules (
    id     TEXT PRIMARY KEY,
    notice TEXT NOT NULL -- JSON: its latest notice, which is its state
) WITHOUT ROWID;
INSERT INTO "rules" VALUES('anything','{"rule":"anything","title":"anything","thread":"anything/38lf0oj7qnq22","sequence":1,"status":"firing","occasion":"fired","at":"2026-12-25T21:05:45.597Z","fired_at":"2026-12-25T21:05:45.597Z","count":6,"new":6,"set_aside":0,"entries":[{"id":"38lf0ogso84up","kind":"probe","source":"api","severity":"critical","title":"api is down","detail":"Tried GET http://127.0.0.1:33669 (1 attempt). It answered 403 Forbidden. It has been failing since 25 Dec 2026 21:05:44 UTC, and has failed 2 checks in a row.","opened_at":"2026-12-25T21:05:44.396Z","new":true,"url":""},{"id":"38lf0oguaesj3","kind":"uncertain_send","source":"pay","severity":"critical","title":"May have arrived: Charge £42 «uncertain»","detail":"Connected, request written, answered 500 Internal Server Error.","opened_at":"2026-12-25T21:05:44.421Z","new":true,"url":""},{"id":"38lf0ogvac0cg","kind":"stalled_send","source":"pay","severity":"critical","title":"Did not arrive: Charge £42 «stalled»","detail":"It reached the limit of 1 attempt.","opened_at":"2026-12-25T21:05:44.437Z","new":true,"url":""},{"id":"38lf0oh0clubu","kind":"destination","source":"pay","severity":"critical","title":"pay missed 1 send","detail":"1 send expired unsent. The latest has the key missed.","opened_at":"2026-12-25T21:05:44.454Z","new":true,"url":""},{"id":"38lf0oh0qs90f","kind":"destination","source":"pay","severity":"warning","title":"pay is paused","detail":"The destination was paused by local: Maintenance.","opened_at":"2026-12-25T21:05:44.461Z","new":true,"url":""},{"id":"38lf0oh16fqf1","kind":"external","source":"local","severity":"warning","title":"Disk is nearly full","detail":"","opened_at":"2026-12-25T21:05:44.467Z","taken_by":"local","new":true,"url":""}],"url":"","audit_head":"24:8a2033dc79b475ca572d240a25f9f2c92b4ea40917e5ee40f09bac3119bd0e83"}');
CREATE TABLE schema_versions (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "schema_versions" VALUES(1,0,1,'2026-12-25 21:05:44');
INSERT INTO "schema_versions" VALUES(2,1,1,'2026-12-25 21:05:44');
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
INSERT INTO "send_events" VALUES(3771167396424567833,3771167396428477026,1798232744421,1798232744421,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771167396436721751,3771167396441314000,1798232744427,1798232744427,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771167396436721751,3771167396478532760,1798232744445,1798232744445,1,'decision','local','local cancelled it.',0,X'526566756E64656420696E73746561642E');
INSERT INTO "send_events" VALUES(3771167396446944625,3771167396451586494,1798232744432,1798232744432,1,'uncertain','needsyou','Connected, request written, answered 500 Internal Server Error.',0,X'');
INSERT INTO "send_events" VALUES(3771167396446944625,3771167396486739866,1798232744449,1798232744449,1,'receipt','needsyou','The provider sent a receipt. That proves that it arrived.',1,X'7B226B6579223A202270726F766564222C202270616964223A20747275657D');
INSERT INTO "send_events" VALUES(3771167396457650546,3771167396461937039,1798232744437,1798232744437,1,'stalled','needsyou','It reached the limit of 1 attempt.',0,X'');
INSERT INTO "send_events" VALUES(3771167396497914236,3771167396497914237,1798232744454,1798232744454,1,'missed','needsyou','It expired before it could be sent.',0,X'');
CREATE TABLE send_words (
    last_id     INTEGER PRIMARY KEY,
    first_id    INTEGER NOT NULL,
    destination TEXT NOT NULL,
    words       TEXT NOT NULL
);
INSERT INTO "send_words" VALUES(3771167396521300299,3771167396414188241,'pay','sent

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
INSERT INTO "send_words" VALUES(3771167398900566896,3771167398900566896,'channel:ops','anything/38lf0oj7qnq22/1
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
INSERT INTO "sends" VALUES(3771167396414188241,'pay','sent','sent',3,1798232745339,0,0,0,1798236344414,1,1,1798232744414,1798232804414,'',0,'',0,0,0,'','',1798232744416,0,'','','','Connected, request written, answered 200 OK.',49);
INSERT INTO "sends" VALUES(3771167396424567833,'pay','uncertain','uncertain',3,1798232745112,0,0,0,1798236344419,1,1,1798232744419,1798232804419,'',1798232744419,'',1,0,0,'','',1798232744421,0,'Charge £42 «uncertain»','{"order":"uncertain"}','','Connected, request written, answered 500 Internal Server Error.',55);
INSERT INTO "sends" VALUES(3771167396436721751,'pay','decided','cancelled',4,1798232745257,0,0,0,1798236344425,1,1,1798232744425,1798232804425,'',1798232744425,'',1,0,0,'cancel','local',1798232744445,0,'Charge £42 «decided»','{"order":"decided"}','','local cancelled it.',53);
INSERT INTO "sends" VALUES(3771167396446944625,'pay','proved','sent',4,1798232744782,0,0,0,1798236344430,1,1,1798232744430,1798232804430,'',0,'',0,0,0,'','',1798232744449,0,'Charge £42 «proved»','{"order":"proved"}','','A receipt from the provider proves that it arrived.',52);
INSERT INTO "sends" VALUES(3771167396457650546,'pay','stalled','stalled',3,1798232745412,0,0,0,1798236344435,1,1,1798232744435,1798232804435,'',0,'',0,0,0,'','',1798232744437,0,'Charge £42 «stalled»','{"order":"stalled"}','','It reached the limit of 1 attempt.',53);
INSERT INTO "sends" VALUES(3771167396468588389,'pay','refused','refused',3,1798232744757,0,0,0,1798236344440,1,1,1798232744440,1798232804440,'',0,'',0,0,0,'','',1798232744442,0,'Charge £42 «refused»','{"order":"refused"}','','Connected, request written, answered 402 Payment Required.',53);
INSERT INTO "sends" VALUES(3771167396491946387,'pay','blocked','refused',1,1798232744451,0,0,0,0,0,0,0,0,'',0,'',0,0,0,'','',1798232744451,0,'','{"blocked":"yes"}','','The house rule "blocked" refused it: labels.blocked is "yes".',2);
INSERT INTO "sends" VALUES(3771167396497914236,'pay','missed','missed',1,1798232744454,0,0,1577836800000,0,0,0,0,0,'',0,'',0,0,0,'','',1798232744454,0,'','','','It expired before it could be sent.',2);
INSERT INTO "sends" VALUES(3771167396521300299,'pay','queued','queued',1,1798232744465,0,0,0,0,0,0,0,0,'',0,'',0,0,0,'','',1798232744465,0,'','','','',46);
INSERT INTO "sends" VALUES(3771167398900566896,'channel:ops','anything/38lf0oj7qnq22/1','sent',3,1798232746294,0,0,0,0,1,1,1798232745601,1798232790601,'',0,'',0,0,0,'','',1798232745604,1,'anything: 6 open entries','','','Connected, request written, answered 200 OK.',1854);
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
CREATE INDEX send_words_by_age ON send_words (first_id);
CREATE INDEX lookups_due ON lookups (destination, due_at);
CREATE INDEX probes_by_state ON probes (state, id);
CREATE INDEX sign_ins_by_name ON sign_ins (name, origin);
CREATE INDEX deliveries_by_rule ON deliveries (rule, send_id);
CREATE INDEX deliveries_by_channel ON deliveries (channel, send_id);
CREATE INDEX bulk_sends_by_send ON bulk_sends (send_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('schema_versions',2);
COMMIT;
