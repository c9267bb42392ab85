-- A journal as format 1 wrote it. Never edit it: every later release must open it.
PRAGMA application_id = 1413631059;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE bets (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, round INTEGER NOT NULL, player TEXT,
    wager TEXT NOT NULL, stake INTEGER NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "bets" VALUES(1,'x',1,'a','ante',500,0);
INSERT INTO "bets" VALUES(2,'bet-8',3,'a','ante',500,0);
CREATE TABLE choices (
    round INTEGER, player TEXT, position TEXT, choice TEXT NOT NULL, amount INTEGER NOT NULL,
    PRIMARY KEY (round, player, position)
) WITHOUT ROWID;
INSERT INTO "choices" VALUES(1,'a','ante','raise',500);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, type TEXT NOT NULL, round INTEGER NOT NULL,
    hash TEXT NOT NULL, body TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'journal_created',0,'76ff7c5cc3d4a69e8dcf2c7073cbf8d879237cf298bb5db69b4907d70fb5f3e1','{"seq":1,"type":"journal_created","round":0,"at":"2027-01-15T08:00:00.000Z","format":1,"journal_id":"47a0e606-5888-43e1-a3c9-e2b6b334a7e3","table":"red-dog-1","rules":{"game":"red_dog","currency":"XXX","betting_seconds":20.0,"decision_seconds":10.0,"result_seconds":4.0,"resume":"supervisor","limits":{"inside_min":100,"inside_max":10000,"outside_min":500,"outside_max":200000,"round_max":null},"roulette":{"wheel":"single_zero","zero_rule":"lose","min_rotations":3,"dolly":"auto"},"red_dog":{"decks":2,"shuffle":"cut_card","cut_card_percent":75,"burn_after_shuffle":1,"burn_each_hand":0,"pays":{"spread_1":5,"spread_2":4,"spread_3":2,"spread_4_or_more":1,"three_of_a_kind":11}}}}');
INSERT INTO "events" VALUES(2,'table_opened',0,'019613b723d6bca7161a391541f6de35ab84c68e023d93e49227da7bfd2d86c8','{"seq":2,"type":"table_opened","round":0,"at":"2027-01-15T08:00:00.000Z","by":"pit-1","reason":null}');
INSERT INTO "events" VALUES(3,'shuffled',0,'ef25914ba91d9abd5eea282d73af0720129ba1f819635ec9bb6dce4b8ae69f26','{"seq":3,"type":"shuffled","round":0,"at":"2027-01-15T08:00:00.000Z","by":"croupier-1","request":{"route":"shuffle","id":"request-2","digest":"31805470581a442576cab80c16414844","reply":{"id":"request-2","round":0,"phase":"waiting"}}}');
INSERT INTO "events" VALUES(4,'round_opened',1,'b1e8a16f8e914f0894f8651f351052e4722e1e1465bb2babefe7c98e0461d7f5','{"seq":4,"type":"round_opened","round":1,"at":"2027-01-15T08:00:00.250Z","croupier":null,"closes_at":"2027-01-15T08:00:20.250Z"}');
INSERT INTO "events" VALUES(5,'bought_in',1,'df557dbc46c217d98b2dfab54bd9d871b5791875055fc5d7cc4821fafddc46c9','{"seq":5,"type":"bought_in","round":1,"at":"2027-01-15T08:00:00.250Z","player":"a","amount":9000,"by":"platform-1","request":{"route":"buy-ins","id":"request-3","digest":"51eed114bc8b67589130a6e9d89f9c46","reply":{"id":"request-3","player":"a","amount":9000,"balance":9000}}}');
INSERT INTO "events" VALUES(6,'bets_accepted',1,'c66d63166a4eaccf78c531741eaa9b946d0af545dd9be108e061f7e4d828f2f5','{"seq":6,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:00.250Z","by":"platform-1","count":1,"bets":[{"id":"x","player":"a","on":"ante","stake":500}]}');
INSERT INTO "events" VALUES(7,'card_burnt',1,'339eda2db8b2139a2fb57d5f72ecd7e931ebf006fe55f79a467cde30c4b4175a','{"seq":7,"type":"card_burnt","round":1,"at":"2027-01-15T08:00:01.250Z","evidence":{"card":"9C"},"salt":"6f8e620f6c25739b"}');
INSERT INTO "events" VALUES(8,'bets_closed',1,'6095ffaa4a3602ed691f2770706090db27b552ed26b1412ea5da6eceb8c8f7f9','{"seq":8,"type":"bets_closed","round":1,"at":"2027-01-15T08:00:02.250Z","cause":"card"}');
INSERT INTO "events" VALUES(9,'card',1,'18b3ba1474bbb2dccaddc485f1f9bf9151bb955e415954710f430df0c4992c74','{"seq":9,"type":"card","round":1,"at":"2027-01-15T08:00:02.250Z","card":"2S","out_of_turn":true}');
INSERT INTO "events" VALUES(10,'card',1,'46853a7f80ac17cc9feca74c43b4ec7cb9983401f34f562062375a9f45c790eb','{"seq":10,"type":"card","round":1,"at":"2027-01-15T08:00:03.250Z","card":"KH","out_of_turn":false}');
INSERT INTO "events" VALUES(11,'decisions_opened',1,'64fe8c0aa3052507519b3955d277db353ac7b330d5774ab8a77520c5594e5670','{"seq":11,"type":"decisions_opened","round":1,"at":"2027-01-15T08:00:03.250Z","closes_at":"2027-01-15T08:00:13.250Z"}');
INSERT INTO "events" VALUES(12,'decided',1,'3e197bcc8dfc8c3b09e73ddf41a7cf43034050ceee03c9896754c242de8fad9c','{"seq":12,"type":"decided","round":1,"at":"2027-01-15T08:00:03.250Z","bet":"x","player":"a","on":"ante","choice":"raise","amount":500,"cost":500,"by":"platform-1","request":{"route":"decisions","id":"request-5","digest":"2606a69e974fd2e06b2695caaeb3a54c","reply":{"id":"request-5","bet":"x","player":"a","on":"ante","choice":"raise","amount":500,"cost":500}}}');
INSERT INTO "events" VALUES(13,'decisions_closed',1,'8357aa41e52b30f07a14df129841a1d2eb572f7dc5a8f03f73e9d80c277c09bc','{"seq":13,"type":"decisions_closed","round":1,"at":"2027-01-15T08:00:03.250Z","cause":"all_decided"}');
INSERT INTO "events" VALUES(14,'misread',1,'59538993817d5690fff94ce6fa581d7f86179c7da154172624b7d960ee15efc0','{"seq":14,"type":"misread","round":1,"at":"2027-01-15T08:00:03.250Z","evidence":{"text":"NR"},"salt":"bb3ccdacf2106fd3"}');
INSERT INTO "events" VALUES(15,'card',1,'a0245c79073272f7b5091abf53eb19b33d7a05ac9101d2ab13c6a5622b53ad8d','{"seq":15,"type":"card","round":1,"at":"2027-01-15T08:00:03.250Z","card":"7D","out_of_turn":false,"manual":true,"by":"pit-1","reason":"torn","request":{"route":"card","id":"request-6","digest":"7a31091ee68819ae8c78f77908fba640","reply":{"id":"request-6","round":1,"phase":"result"}}}');
INSERT INTO "events" VALUES(16,'result',1,'d16d1d1e479ae52849a46d25a3f172181a72318d134d25dfb61553b70c14662c','{"seq":16,"type":"result","round":1,"at":"2027-01-15T08:00:03.250Z","result":{"cards":["2S","KH","7D"]}}');
INSERT INTO "events" VALUES(17,'round_settled',1,'be61cbacc7fa12452fcf4f277de9984f8a5ab3de1ecf4a47d993816dc4c5c212','{"seq":17,"type":"round_settled","round":1,"at":"2027-01-15T08:00:03.250Z","result":{"cards":["2S","KH","7D"]},"staked":1000,"paid":2000,"payouts":{"a":2000},"imprisoned":[],"freed":[],"forfeited":[]}');
INSERT INTO "events" VALUES(18,'round_opened',2,'8e59b7ea57caeacadfa754aa63ab6f1ccae5aee39a141fbf35e91c8a7336085b','{"seq":18,"type":"round_opened","round":2,"at":"2027-01-15T08:00:07.250Z","croupier":null,"closes_at":"2027-01-15T08:00:27.250Z"}');
INSERT INTO "events" VALUES(19,'bets_closed',2,'41d26887d96049969949b9cc478b73a20cc6b868ff836c1545f4c3d1c1de7f65','{"seq":19,"type":"bets_closed","round":2,"at":"2027-01-15T08:00:08.250Z","cause":"card"}');
INSERT INTO "events" VALUES(20,'card',2,'8a18bf14343cef7ba093310e115720bc884b587d602c38ac47ae0872c47b3456','{"seq":20,"type":"card","round":2,"at":"2027-01-15T08:00:08.250Z","card":"5S","out_of_turn":true}');
INSERT INTO "events" VALUES(21,'twin_queried',2,'76723df2f9f219d58425019f4f09fc216152d3230cbf14f60fc21b6fa14dd651','{"seq":21,"type":"twin_queried","round":2,"at":"2027-01-15T08:00:09.250Z","evidence":{"card":"5S"},"salt":"984c7b836b548723"}');
INSERT INTO "events" VALUES(22,'twin_answered',2,'12bca6da75a5c17805153c96202ce345ab1d89683195d683003c99652a0b5b76','{"seq":22,"type":"twin_answered","round":2,"at":"2027-01-15T08:00:09.250Z","answer":"twin","by":"croupier-1","request":{"route":"repeat-or-twin","id":"request-7","digest":"4cb27b0132c3b3a3c83f3404cf251881","reply":{"id":"request-7","round":2,"phase":"drawing"}}}');
INSERT INTO "events" VALUES(23,'card',2,'20f83b30e2bf7f9155731201bad41a0a1981d5ffc199de17156122a96db21d2c','{"seq":23,"type":"card","round":2,"at":"2027-01-15T08:00:09.250Z","card":"5S","out_of_turn":false}');
INSERT INTO "events" VALUES(24,'decisions_closed',2,'6339d0c46c78794d02f2c1e0ed241986d2682d82ce1399f58428a0e6d15790c7','{"seq":24,"type":"decisions_closed","round":2,"at":"2027-01-15T08:00:09.250Z","cause":"no_choice"}');
INSERT INTO "events" VALUES(25,'card',2,'c762c3943fd4efce85de1dbec5d8c602eb580fb27b5a60d54b966b78e1bc14dc','{"seq":25,"type":"card","round":2,"at":"2027-01-15T08:00:10.250Z","card":"5H","out_of_turn":false}');
INSERT INTO "events" VALUES(26,'result',2,'1fa91f82abc195d8b9c04715b1190c879b1dd2c17d45e4ae060343e642374cdf','{"seq":26,"type":"result","round":2,"at":"2027-01-15T08:00:10.250Z","result":{"cards":["5S","5S","5H"]}}');
INSERT INTO "events" VALUES(27,'round_settled',2,'2f20f7f1cd74511fc1978b4469ac5de0a7e9bc36ed6411b0b9e841911347e99d','{"seq":27,"type":"round_settled","round":2,"at":"2027-01-15T08:00:10.250Z","result":{"cards":["5S","5S","5H"]},"staked":0,"paid":0,"payouts":{},"imprisoned":[],"freed":[],"forfeited":[]}');
INSERT INTO "events" VALUES(28,'round_opened',3,'3b1eaaad8d8c13732acaa8366edcc90e556a9adc877ca2d2b5879cbc56b24862','{"seq":28,"type":"round_opened","round":3,"at":"2027-01-15T08:00:14.250Z","croupier":null,"closes_at":"2027-01-15T08:00:34.250Z"}');
INSERT INTO "events" VALUES(29,'bets_accepted',3,'3a27edb132cecc13713387bac94598e7771cefdfd4a2f4d65f3ac41944e05436','{"seq":29,"type":"bets_accepted","round":3,"at":"2027-01-15T08:00:14.250Z","by":"platform-1","count":1,"bets":[{"id":"bet-8","player":"a","on":"ante","stake":500}]}');
CREATE TABLE requests (route TEXT, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (route, id)) WITHOUT ROWID;
INSERT INTO "requests" VALUES('buy-ins','request-3',5);
INSERT INTO "requests" VALUES('card','request-6',15);
INSERT INTO "requests" VALUES('decisions','request-5',12);
INSERT INTO "requests" VALUES('repeat-or-twin','request-7',22);
INSERT INTO "requests" VALUES('shuffle','request-2',3);
CREATE TABLE round_players (round INTEGER, player TEXT, PRIMARY KEY (round, player)) WITHOUT ROWID;
INSERT INTO "round_players" VALUES(1,'a');
INSERT INTO "round_players" VALUES(3,'a');
CREATE TABLE rounds (
    round INTEGER PRIMARY KEY, status TEXT NOT NULL, result TEXT, opened_at TEXT NOT NULL, croupier TEXT,
    closed_after INTEGER NOT NULL DEFAULT 0, corrected INTEGER NOT NULL DEFAULT 0,
    first_seq INTEGER NOT NULL, last_seq INTEGER, first_bet INTEGER NOT NULL, last_bet INTEGER
);
INSERT INTO "rounds" VALUES(1,'settled','{"cards":["2S","KH","7D"]}','2027-01-15T08:00:00.250Z',NULL,0,0,4,17,1,1);
INSERT INTO "rounds" VALUES(2,'settled','{"cards":["5S","5S","5H"]}','2027-01-15T08:00:07.250Z',NULL,0,0,18,27,2,1);
INSERT INTO "rounds" VALUES(3,'open',NULL,'2027-01-15T08:00:14.250Z',NULL,0,0,28,NULL,2,NULL);
CREATE TABLE snapshot (seq INTEGER PRIMARY KEY, hash TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE tokens (
    sha256 TEXT PRIMARY KEY, player TEXT NOT NULL, expires_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE TRIGGER events_stay BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE TRIGGER events_last BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
CREATE INDEX rule_changes ON events (seq) WHERE type IN ('journal_created', 'configured');
CREATE INDEX corrections ON events (round) WHERE type = 'round_corrected';
CREATE INDEX players_tokens ON tokens (player);
COMMIT;
