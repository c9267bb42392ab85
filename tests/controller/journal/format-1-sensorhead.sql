-- A journal as format 1 wrote it. Never edit it: every later release must open it.
PRAGMA application_id = 1413631059;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE bets (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, round INTEGER NOT NULL, player TEXT,
    wager TEXT NOT NULL, stake INTEGER NOT NULL, withdrawn INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "bets" VALUES(1,'x',1,'a','red',501,0);
INSERT INTO "bets" VALUES(2,'bet-5',1,'a','voisins',100,0);
INSERT INTO "bets" VALUES(3,'w',1,'a','5',100,1);
INSERT INTO "bets" VALUES(4,'never',1,NULL,'',0,1);
INSERT INTO "bets" VALUES(5,'bet-11',2,'a','17',100,0);
CREATE TABLE choices (
    round INTEGER, player TEXT, position TEXT, choice TEXT NOT NULL, amount INTEGER NOT NULL,
    PRIMARY KEY (round, player, position)
) WITHOUT ROWID;
INSERT INTO "choices" VALUES(1,'a','red','prison',501);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, type TEXT NOT NULL, round INTEGER NOT NULL,
    hash TEXT NOT NULL, body TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,'journal_created',0,'e74d05c8dd8fdfabd0a27eca395e905e1e18af15243decd2a6e1d8314ccdbe0b','{"seq":1,"type":"journal_created","round":0,"at":"2027-01-15T08:00:00.000Z","format":1,"journal_id":"2783d89f-3138-4c74-819e-0516584f49b7","table":"roulette-1","rules":{"game":"roulette","currency":"XXX","betting_seconds":20.0,"decision_seconds":10.0,"result_seconds":4.0,"resume":"supervisor","limits":{"inside_min":100,"inside_max":10000,"outside_min":500,"outside_max":200000,"round_max":null},"roulette":{"wheel":"single_zero","zero_rule":"en_prison","min_rotations":3,"dolly":"auto"},"red_dog":{"decks":1,"shuffle":"every_hand","cut_card_percent":75,"burn_after_shuffle":0,"burn_each_hand":0,"pays":{"spread_1":5,"spread_2":4,"spread_3":2,"spread_4_or_more":1,"three_of_a_kind":11}}}}');
INSERT INTO "events" VALUES(2,'table_opened',0,'3cff564b7a7bcac26554dd1931f1f8bdc7eab2a3443cc213089129dbb1a48ecb','{"seq":2,"type":"table_opened","round":0,"at":"2027-01-15T08:00:01.250Z","by":"pit-1","reason":null}');
INSERT INTO "events" VALUES(3,'round_opened',1,'41771d986dbc1073e1e9e17797ec2bbbff2758c5289db0697275e817b29ed5f5','{"seq":3,"type":"round_opened","round":1,"at":"2027-01-15T08:00:01.250Z","croupier":null,"closes_at":"2027-01-15T08:00:21.250Z"}');
INSERT INTO "events" VALUES(4,'croupier_changed',1,'4ba2961774b4515b37e6d03d83124b5323608e54ea03a490620ba4b3afdcfee6','{"seq":4,"type":"croupier_changed","round":1,"at":"2027-01-15T08:00:01.250Z","by":"croupier-1","previous":null,"request":{"route":"sign-in","id":"request-2","digest":"c38b4b57ce1798a45041e39bcec886da","reply":{"id":"request-2","croupier":"croupier-1"}}}');
INSERT INTO "events" VALUES(5,'bought_in',1,'aa2735f8374148178fa6cb02f4f5b2f83c71c4f9f03a4229e46fb10848e32659','{"seq":5,"type":"bought_in","round":1,"at":"2027-01-15T08:00:01.250Z","player":"a","amount":9000,"by":"platform-1","request":{"route":"buy-ins","id":"request-3","digest":"51eed114bc8b67589130a6e9d89f9c46","reply":{"id":"request-3","player":"a","amount":9000,"balance":9000}}}');
INSERT INTO "events" VALUES(6,'bets_accepted',1,'b10f3f677baa60f5bd312c9d246691b8e424f2ea7e29d55d950bdf529fc28f60','{"seq":6,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"x","player":"a","on":"red","stake":501}]}');
INSERT INTO "events" VALUES(7,'bets_accepted',1,'3a5a83f8558212a1856cf408a5dd153e2c492c2205bc1e2879c4dde4edd1778d','{"seq":7,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"bet-5","player":"a","on":"voisins","stake":100}]}');
INSERT INTO "events" VALUES(8,'bets_accepted',1,'98af3abff3c30dcd67ae50e0c203215ba458c63c13ba7d805ef418d46bad11fd','{"seq":8,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"w","player":"a","on":"5","stake":100}]}');
INSERT INTO "events" VALUES(9,'bet_withdrawn',1,'ec1b14ffe2c0c738679da36ae590ae76a6c4e0455363d3e43593d3fe3a02b8b2','{"seq":9,"type":"bet_withdrawn","round":1,"at":"2027-01-15T08:00:01.250Z","bet":"w","player":"a","on":"5","amount":100,"by":"platform-1"}');
INSERT INTO "events" VALUES(10,'bet_blocked',1,'8406c2317b97e0f3b9d4c813e7ebbbce0313fa0d5ff9143c46a58a9cf9fa9a1c','{"seq":10,"type":"bet_blocked","round":1,"at":"2027-01-15T08:00:01.250Z","bet":"never","by":"platform-1"}');
INSERT INTO "events" VALUES(11,'bets_closed',1,'0ad3049cc634768aa68f09f65ec60bce2631582abe1aa2ecde341cfc52cadc16','{"seq":11,"type":"bets_closed","round":1,"at":"2027-01-15T08:00:02.750Z","cause":"launch"}');
INSERT INTO "events" VALUES(12,'ball_launched',1,'9cfbf4a339e9028a73ba76147658dff02602d57784164717fa155fd5d0366cd5','{"seq":12,"type":"ball_launched","round":1,"at":"2027-01-15T08:00:02.750Z"}');
INSERT INTO "events" VALUES(13,'no_spin',1,'2dc697a09ff33d9ad448bf3f286043caaf0824d3e17ba22718dd47154d0fea12','{"seq":13,"type":"no_spin","round":1,"at":"2027-01-15T08:00:15.500Z","reason":"same_direction","rotations":4,"evidence":{"driver":"sensorhead","rotations":4,"passes":14,"missed_passes":0,"ignored_pulses":0,"ball":"anticlockwise","rotor":"anticlockwise","lap_seconds":[1.57,1.93,2.2,2.38],"rotor_turn_seconds":4.73,"offsets":{},"pulses":"R0@0 Z0@270536 R2@478809 R1@996026 R0@1574246 Z2@1831843 R2@2193495 R1@2823451 Z1@3397841 R0@3503957 R2@4212734 R1@4940806 Z0@4968544 R0@5699392 R2@6457317 Z2@6543967 R1@7255588 R0@8083095 Z1@8124122 R2@8921170 Z0@9709026 Z2@11298691 Z1@12893132","launched":478809,"noisy_rim":false,"until":13143132},"salt":"8f0539c374969a37"}');
INSERT INTO "events" VALUES(14,'ball_launched',1,'63f7246ff22fc76ff32efcf70978ffac677ccd61e8fd5c7745f90bddf9385a35','{"seq":14,"type":"ball_launched","round":1,"at":"2027-01-15T08:00:23.500Z"}');
INSERT INTO "events" VALUES(15,'result',1,'47e07b7ca5e6d9177cad7e1523b05bf43f38f2837c068a225666477ac6054aa4','{"seq":15,"type":"result","round":1,"at":"2027-01-15T08:00:41.250Z","result":{"pocket":"0"},"rotations":4,"rotations_source":"counted","evidence":{"driver":"sensorhead","rotations":4,"passes":14,"missed_passes":0,"ignored_pulses":0,"ball":"anticlockwise","rotor":"clockwise","lap_seconds":[1.49,1.8,1.99,2.21],"rotor_turn_seconds":4.68,"pocket_readings":["P2: 12 (-0.17)","P1: 0 (+0.00)","P2: 0 (+0.00)","P0: 0 (+0.00)"],"offsets":{},"pulses":"Z1@0 P1@522829 Z0@1613690 Z0@2454702 R0@3044744 R2@3505052 R1@3994620 Z1@3995260 R0@4539011 R2@5105932 Z2@5540447 R1@5715124 R0@6338238 R2@6963806 Z0@7090276 R1@7641244 R0@8329932 Z1@8644762 R2@9061073 R1@9805084 Z2@10203918 R0@10538450 R2@11313562 Z0@11767759 Z1@13336298 Z2@14909550 P2@15443346 Z0@16487529 P1@18070248 Z1@18070248 P2@19657724 Z2@19657724 P0@21249968 Z0@21249968","launched":3505052,"noisy_rim":false,"until":21249968},"salt":"5645afa76903e560"}');
INSERT INTO "events" VALUES(16,'decisions_opened',1,'e5201b4b81a359550091ccddbc98460e1205bc8f522c48e185e6ff1e5bf7b6f7','{"seq":16,"type":"decisions_opened","round":1,"at":"2027-01-15T08:00:41.250Z","closes_at":"2027-01-15T08:00:51.250Z"}');
INSERT INTO "events" VALUES(17,'decided',1,'ece3fd6be779340ea273235934214c6ee524c442ae20bcbafc498e90636cccd4','{"seq":17,"type":"decided","round":1,"at":"2027-01-15T08:00:41.250Z","bet":"x","player":"a","on":"red","choice":"prison","amount":501,"cost":0,"by":"platform-1","request":{"route":"decisions","id":"request-10","digest":"df7ca848c44ea810231e8359e6415a35","reply":{"id":"request-10","bet":"x","player":"a","on":"red","choice":"prison","amount":501,"cost":0}}}');
INSERT INTO "events" VALUES(18,'decisions_closed',1,'061ad78ef8ebe01a3daf53516fbe1326c50709a1f07f62eba322dce2b3ea8adc','{"seq":18,"type":"decisions_closed","round":1,"at":"2027-01-15T08:00:41.250Z","cause":"all_decided"}');
INSERT INTO "events" VALUES(19,'round_settled',1,'79c2dff075afc87de2133c7a05b2bcce82e17f1e2301d56c39095c9c075dc952','{"seq":19,"type":"round_settled","round":1,"at":"2027-01-15T08:00:41.250Z","result":{"pocket":"0"},"staked":1401,"paid":2400,"payouts":{"a":2400},"imprisoned":[{"player":"a","on":"red","amount":501,"round":1}],"freed":[],"forfeited":[]}');
INSERT INTO "events" VALUES(20,'round_opened',2,'9611509476687825f64bd7c075181085689e8c272e47991906884665b1ffdb99','{"seq":20,"type":"round_opened","round":2,"at":"2027-01-15T08:00:45.250Z","croupier":"croupier-1","closes_at":"2027-01-15T08:01:05.250Z"}');
INSERT INTO "events" VALUES(21,'bets_accepted',2,'4c62d8b8b712c07546bca5d36fdceccaea17fd0cbe070fc4efb2384d10e5e7c1','{"seq":21,"type":"bets_accepted","round":2,"at":"2027-01-15T08:00:45.250Z","by":"platform-1","count":1,"bets":[{"id":"bet-11","player":"a","on":"17","stake":100}]}');
INSERT INTO "events" VALUES(22,'round_void',2,'2692ac0f8afabf614c319511c6ef10149fa46e4cf50fee09fdf1bea09684c90f','{"seq":22,"type":"round_void","round":2,"at":"2027-01-15T08:00:45.250Z","reason":"device_lost","paid":100,"payouts":{"a":100}}');
INSERT INTO "events" VALUES(23,'fault',2,'f06c3846efab23e537107b45ca3651cb2e88a0d03798e33ebe5a20b8fb926c4c','{"seq":23,"type":"fault","round":2,"at":"2027-01-15T08:00:45.250Z","code":"device_lost","message":"The wheel was lost: It was unplugged.","remedy":"Plug it in.","needs_supervisor":false}');
INSERT INTO "events" VALUES(24,'resumed',2,'ac6fabea68298daff49d5c149ab32ceabef2814a3a03f98999aa350c28a219b5','{"seq":24,"type":"resumed","round":2,"at":"2027-01-15T08:00:46.750Z","by":"pit-1","reason":null}');
INSERT INTO "events" VALUES(25,'round_opened',3,'61e4ae9abae50225300bb6a52db6a10e909b05c0f4baa04da0805d381fb0c4ab','{"seq":25,"type":"round_opened","round":3,"at":"2027-01-15T08:00:46.750Z","croupier":"croupier-1","closes_at":"2027-01-15T08:01:06.750Z"}');
INSERT INTO "events" VALUES(26,'bets_closed',3,'5e106ed065862669f7c685039ea0afd239834c5e83addf472169cfe2c4ee2964','{"seq":26,"type":"bets_closed","round":3,"at":"2027-01-15T08:00:48.500Z","cause":"launch"}');
INSERT INTO "events" VALUES(27,'ball_launched',3,'8eda78b73a8c10d9e3b05153aeb9a430cad6ffad362a2a02af27541cead5e73c','{"seq":27,"type":"ball_launched","round":3,"at":"2027-01-15T08:00:48.500Z"}');
INSERT INTO "events" VALUES(28,'result',3,'8e918f7102dcfeed39e4a8a466794cf1000ac47ade8d4285ff04f5685f48a560','{"seq":28,"type":"result","round":3,"at":"2027-01-15T08:01:02.250Z","result":{"pocket":"1"},"rotations":3,"rotations_source":"counted","evidence":{"driver":"sensorhead","rotations":3,"passes":10,"missed_passes":0,"ignored_pulses":0,"ball":"clockwise","rotor":"anticlockwise","lap_seconds":[1.64,1.85,2.0],"rotor_turn_seconds":5.44,"pocket_readings":["P2: 23 (-0.23)","P2: 1 (-0.00)","P1: 1 (-0.00)","P0: 1 (-0.00)"],"offsets":{},"pulses":"P0@0 Z0@0 Z0@1565088 R0@1739281 R1@2278345 R2@2826466 Z2@3367642 R0@3382353 R1@3967684 R2@4581174 Z1@5175613 R0@5232332 R1@5868900 R2@6539998 Z0@6989016 R0@7234726 Z2@8807867 Z1@10632182 P2@11291062 P2@12214389 Z0@12461979 P1@14048939 Z2@14297274 P0@15889002 Z1@16138083","launched":2278345,"noisy_rim":false,"until":16138083},"salt":"f33511f5cfdaef9b"}');
INSERT INTO "events" VALUES(29,'round_settled',3,'62ede3ebc5f5d6c8c04424355a723bf2f6eb2af3bb78ffeedf47d83b540c81d9','{"seq":29,"type":"round_settled","round":3,"at":"2027-01-15T08:01:02.250Z","result":{"pocket":"1"},"staked":0,"paid":0,"payouts":{},"imprisoned":[],"freed":[{"player":"a","on":"red","amount":501,"round":1}],"forfeited":[]}');
INSERT INTO "events" VALUES(30,'round_corrected',2,'5918ac4517fa322c1c63f0d2a228c3aa81a3140922b3617a99d8ffb00d1e7aed','{"seq":30,"type":"round_corrected","round":2,"at":"2027-01-15T08:01:02.250Z","by":"pit-1","reason":"video","result":{"pocket":"17"},"previous":null,"reversed":{"a":601},"payouts":{"a":3600},"prison":[],"request":{"route":"corrections","id":"request-14","digest":"41b962e0e260c982bfb8ccadbe5a6cb8","reply":{"id":"request-14","round":2,"result":{"pocket":"17"},"previous":null,"changes":[{"player":"a","change":2999,"prison_change":0,"balance":13499}]}}}');
INSERT INTO "events" VALUES(31,'cashed_out',3,'b688ca4f111a0499e721d262bba78831323be43fbb2760960360f1dda2334907','{"seq":31,"type":"cashed_out","round":3,"at":"2027-01-15T08:01:02.250Z","player":"a","amount":13499,"by":"platform-1","request":{"route":"cash-outs","id":"request-15","digest":"499cd46d497dc189853914f4d6809865","reply":{"id":"request-15","player":"a","amount":13499,"balance":0,"at_stake":0,"in_prison":0}}}');
INSERT INTO "events" VALUES(32,'table_closed',3,'f208a24cc39585d23122add505ab3bbca32387e24c1a442b3f419cf85c997c17','{"seq":32,"type":"table_closed","round":3,"at":"2027-01-15T08:01:02.250Z","payouts":{},"by":"pit-1","reason":null}');
CREATE TABLE requests (route TEXT, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (route, id)) WITHOUT ROWID;
INSERT INTO "requests" VALUES('buy-ins','request-3',5);
INSERT INTO "requests" VALUES('cash-outs','request-15',31);
INSERT INTO "requests" VALUES('corrections','request-14',30);
INSERT INTO "requests" VALUES('decisions','request-10',17);
INSERT INTO "requests" VALUES('sign-in','request-2',4);
CREATE TABLE round_players (round INTEGER, player TEXT, PRIMARY KEY (round, player)) WITHOUT ROWID;
INSERT INTO "round_players" VALUES(1,'a');
INSERT INTO "round_players" VALUES(2,'a');
CREATE TABLE rounds (
    round INTEGER PRIMARY KEY, status TEXT NOT NULL, result TEXT, opened_at TEXT NOT NULL, croupier TEXT,
    closed_after INTEGER NOT NULL DEFAULT 0, corrected INTEGER NOT NULL DEFAULT 0,
    first_seq INTEGER NOT NULL, last_seq INTEGER, first_bet INTEGER NOT NULL, last_bet INTEGER
);
INSERT INTO "rounds" VALUES(1,'settled','{"pocket":"0"}','2027-01-15T08:00:01.250Z',NULL,0,0,3,19,1,4);
INSERT INTO "rounds" VALUES(2,'settled','{"pocket":"17"}','2027-01-15T08:00:45.250Z','croupier-1',0,1,20,22,5,5);
INSERT INTO "rounds" VALUES(3,'settled','{"pocket":"1"}','2027-01-15T08:00:46.750Z','croupier-1',1,0,25,29,6,5);
CREATE TABLE snapshot (seq INTEGER PRIMARY KEY, hash TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "snapshot" VALUES(23,'c4fcaff1e9b013672fc381a287de4d66d3dee470c63a858e1b2385954ecf2aaf','{"journal_id":"2783d89f-3138-4c74-819e-0516584f49b7","table_id":"roulette-1","round":2,"result":null,"prison":[{"player":"a","on":"red","amount":501,"round":1}],"fault":{"code":"device_lost","message":"The wheel was lost: It was unplugged.","remedy":"Plug it in.","needs_supervisor":false,"at":"2027-01-15T08:00:45.250Z"},"closing":false,"croupier":"croupier-1","recent":[{"round":1,"pocket":"0"}],"void_reason":"device_lost","phase":"fault","rules":{"game":"roulette","currency":"XXX","betting_seconds":20.0,"decision_seconds":10.0,"result_seconds":4.0,"resume":"supervisor","limits":{"inside_min":100,"inside_max":10000,"outside_min":500,"outside_max":200000,"round_max":null},"roulette":{"wheel":"single_zero","zero_rule":"en_prison","min_rotations":3,"dolly":"auto"},"red_dog":{"decks":1,"shuffle":"every_hand","cut_card_percent":75,"burn_after_shuffle":0,"burn_each_hand":0,"pays":{"spread_1":5,"spread_2":4,"spread_3":2,"spread_4_or_more":1,"three_of_a_kind":11}}},"ledger":{"free":{"a":9999},"staked":{},"prison":{"a":501},"house":{"":-1500},"cage":{"":-9000}}}');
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
