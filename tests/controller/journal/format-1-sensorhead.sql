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
INSERT INTO "events" VALUES(1,'journal_created',0,'444403fb3d09524b20b660b446b3ca98d3eb83a076b99c79933c2231dc760495','{"seq":1,"type":"journal_created","round":0,"at":"2027-01-15T08:00:00.000Z","format":1,"journal_id":"178bc5e9-500b-4106-a925-828cf6656e6b","table":"roulette-1","rules":{"game":"roulette","currency":"XXX","betting_seconds":20.0,"decision_seconds":10.0,"result_seconds":4.0,"resume":"supervisor","limits":{"inside_min":100,"inside_max":10000,"outside_min":500,"outside_max":200000,"round_max":null},"roulette":{"wheel":"single_zero","zero_rule":"en_prison","min_rotations":3,"dolly":"auto"},"red_dog":{"decks":1,"shuffle":"every_hand","cut_card_percent":75,"burn_after_shuffle":0,"burn_each_hand":0,"pays":{"spread_1":5,"spread_2":4,"spread_3":2,"spread_4_or_more":1,"three_of_a_kind":11}}}}');
INSERT INTO "events" VALUES(2,'table_opened',0,'883202e637f77df293673df3bff3060b1e3b12babc5afb729d54a394f610a068','{"seq":2,"type":"table_opened","round":0,"at":"2027-01-15T08:00:01.250Z","by":"pit-1","reason":null}');
INSERT INTO "events" VALUES(3,'round_opened',1,'68e0fb107fb3409c3cfcbd5bff365468363a793d21fd1c982a817f570d2f774f','{"seq":3,"type":"round_opened","round":1,"at":"2027-01-15T08:00:01.250Z","croupier":null,"closes_at":"2027-01-15T08:00:21.250Z"}');
INSERT INTO "events" VALUES(4,'croupier_changed',1,'5bc68a0a48b99c426a855a64819da0369bfeb31940a63db571b2106eee3a7b02','{"seq":4,"type":"croupier_changed","round":1,"at":"2027-01-15T08:00:01.250Z","by":"croupier-1","previous":null,"request":{"route":"sign-in","id":"request-2","digest":"c38b4b57ce1798a45041e39bcec886da","reply":{"id":"request-2","croupier":"croupier-1"}}}');
INSERT INTO "events" VALUES(5,'bought_in',1,'de10aa832cac27ef2d5437448d261a9c8e97f34d92d12857c373b9add256ff8a','{"seq":5,"type":"bought_in","round":1,"at":"2027-01-15T08:00:01.250Z","player":"a","amount":9000,"by":"platform-1","request":{"route":"buy-ins","id":"request-3","digest":"51eed114bc8b67589130a6e9d89f9c46","reply":{"id":"request-3","player":"a","amount":9000,"balance":9000}}}');
INSERT INTO "events" VALUES(6,'bets_accepted',1,'04217b3fda30b30d5e52399de531fa43c1e06bb5fa83374e1ea1d4b95c820288','{"seq":6,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"x","player":"a","on":"red","stake":501}]}');
INSERT INTO "events" VALUES(7,'bets_accepted',1,'3aa5809fe366239c7eb0bdb3902f3ccebfaf649948a382143b6f26c4a2572cdb','{"seq":7,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"bet-5","player":"a","on":"voisins","stake":100}]}');
INSERT INTO "events" VALUES(8,'bets_accepted',1,'ab97f62cbc5f9a8a9025edfc08b0377189c02c76bf53092f10a596e0febb3f8a','{"seq":8,"type":"bets_accepted","round":1,"at":"2027-01-15T08:00:01.250Z","by":"platform-1","count":1,"bets":[{"id":"w","player":"a","on":"5","stake":100}]}');
INSERT INTO "events" VALUES(9,'bet_withdrawn',1,'33102d0af1e86050525e9a86303501e8cf8fbcda580f8ffb6b8096c78a88de48','{"seq":9,"type":"bet_withdrawn","round":1,"at":"2027-01-15T08:00:01.250Z","bet":"w","player":"a","on":"5","amount":100,"by":"platform-1"}');
INSERT INTO "events" VALUES(10,'bet_blocked',1,'0457b85543ecbc91b55ef02448cbb2c22cc1eaa0ffc9f9ebc13ede049c31eb6b','{"seq":10,"type":"bet_blocked","round":1,"at":"2027-01-15T08:00:01.250Z","bet":"never","by":"platform-1"}');
INSERT INTO "events" VALUES(11,'bets_closed',1,'ffc85fb4021c1c2e5ca98eff1d5a116a82bccafffa0211b76f05fb6e589e2541','{"seq":11,"type":"bets_closed","round":1,"at":"2027-01-15T08:00:02.750Z","cause":"launch"}');
INSERT INTO "events" VALUES(12,'ball_launched',1,'d132898187bc40e8a5bf10a8c0545074d7aac1075c73a66b45be5a04a8c28d63','{"seq":12,"type":"ball_launched","round":1,"at":"2027-01-15T08:00:02.750Z"}');
INSERT INTO "events" VALUES(13,'no_spin',1,'afd4bb9d29b41e3d49f0edda2a0ba83465bd2d296014f0e7b286d45bed2e5f00','{"seq":13,"type":"no_spin","round":1,"at":"2027-01-15T08:00:15.250Z","reason":"same_direction","rotations":4,"evidence":{"driver":"sensorhead","rotations":4,"passes":14,"missed_passes":0,"ignored_pulses":0,"ball":"anticlockwise","rotor":"anticlockwise","lap_seconds":[1.54,1.96,2.15,2.35],"rotor_turn_seconds":5.02,"offsets":{},"pulses":"R2@0 Z0@350310 R1@470294 R0@985210 R2@1543195 Z2@2009647 R1@2171769 R0@2832779 R2@3501066 Z1@3673970 R1@4201318 R0@4923497 Z0@5343294 R2@5651584 R1@6402948 Z2@7017633 R0@7173466 R2@8002117 Z1@8697002 R1@8826064 Z0@10381418 P2@10949543 P0@11720770 Z2@12070894","launched":470294,"noisy_rim":false,"until":12820894},"salt":"1a707897ea647d86"}');
INSERT INTO "events" VALUES(14,'ball_launched',1,'4c52e0556ce997db4b95ed5b5acded9157fafc1cbe80aac92c1b8ba0dd9ea452','{"seq":14,"type":"ball_launched","round":1,"at":"2027-01-15T08:00:26.000Z"}');
INSERT INTO "events" VALUES(15,'result',1,'66d86b7a74b89a0715b217b6a1359f6f9479dcbbbae0fb24cc05ec5ebf9d92e3','{"seq":15,"type":"result","round":1,"at":"2027-01-15T08:00:42.500Z","result":{"pocket":"0"},"rotations":4,"rotations_source":"counted","evidence":{"driver":"sensorhead","rotations":4,"passes":14,"missed_passes":0,"ignored_pulses":0,"ball":"anticlockwise","rotor":"clockwise","lap_seconds":[1.33,1.63,1.81,1.98],"rotor_turn_seconds":5.38,"pocket_readings":["P1: 1 (+0.38) not used","P0: 0 (+0.00)","P1: 0 (+0.00)","P2: 0 (+0.00)","P0: 0 (+0.00)"],"offsets":{},"pulses":"P2@0 Z0@788616 P1@1717793 R2@3443896 R1@3854946 Z0@4154479 R0@4283311 R2@4770165 R1@5291822 R0@5836793 Z1@5937251 R2@6397433 R1@6978415 R0@7589046 Z2@7725379 R2@8203413 R1@8854605 Z0@9518880 R0@9522372 R2@10181713 R1@10893575 Z1@11317770 Z2@13122064 P1@13310616 P0@14931780 Z0@14931780 Z1@16746932 P1@16746932 P2@18567539 Z2@18567539 P0@20393615 Z0@20393615","launched":3854946,"noisy_rim":false,"until":20393615},"salt":"90f15c20498faf89"}');
INSERT INTO "events" VALUES(16,'decisions_opened',1,'5afa33106acacbd7affd37c4f8d73f6396b7bf091466833f66a58075875ff400','{"seq":16,"type":"decisions_opened","round":1,"at":"2027-01-15T08:00:42.500Z","closes_at":"2027-01-15T08:00:52.500Z"}');
INSERT INTO "events" VALUES(17,'decided',1,'d25644e5b6d2d1cec607592701f17a18139d7f1948e0f51c6b26d240b1f4de89','{"seq":17,"type":"decided","round":1,"at":"2027-01-15T08:00:42.500Z","bet":"x","player":"a","on":"red","choice":"prison","amount":501,"cost":0,"by":"platform-1","request":{"route":"decisions","id":"request-10","digest":"df7ca848c44ea810231e8359e6415a35","reply":{"id":"request-10","bet":"x","player":"a","on":"red","choice":"prison","amount":501,"cost":0}}}');
INSERT INTO "events" VALUES(18,'decisions_closed',1,'8821bdce1f0432bba49a45a8a9c019013d16c5678083fa97af590ed46280226c','{"seq":18,"type":"decisions_closed","round":1,"at":"2027-01-15T08:00:42.500Z","cause":"all_decided"}');
INSERT INTO "events" VALUES(19,'round_settled',1,'3ff0867ba71464cbcc6517e7e391df49c9819d02ec706842245f871e8aee7180','{"seq":19,"type":"round_settled","round":1,"at":"2027-01-15T08:00:42.500Z","result":{"pocket":"0"},"staked":1401,"paid":2400,"payouts":{"a":2400},"imprisoned":[{"player":"a","on":"red","amount":501,"round":1}],"freed":[],"forfeited":[]}');
INSERT INTO "events" VALUES(20,'round_opened',2,'ad9f18fd06cb48d4c437a2ff2dae66d4c1046d08912a5ee787b8e7e4920c2d08','{"seq":20,"type":"round_opened","round":2,"at":"2027-01-15T08:00:46.500Z","croupier":"croupier-1","closes_at":"2027-01-15T08:01:06.500Z"}');
INSERT INTO "events" VALUES(21,'bets_accepted',2,'ae93c7f14ce72553355707c6b5fffad6bd5bec720f5cf2f9872869a908f3f151','{"seq":21,"type":"bets_accepted","round":2,"at":"2027-01-15T08:00:46.500Z","by":"platform-1","count":1,"bets":[{"id":"bet-11","player":"a","on":"17","stake":100}]}');
INSERT INTO "events" VALUES(22,'round_void',2,'8c5e4339a597ef6d49c44f360e69d4eab5d4ecdfc69e88cb94b8de6eac2e93c0','{"seq":22,"type":"round_void","round":2,"at":"2027-01-15T08:00:46.500Z","reason":"device_lost","paid":100,"payouts":{"a":100}}');
INSERT INTO "events" VALUES(23,'fault',2,'99c3acb0d842ad03ef322a2805c3ac1092a3bc7b0ca7630424303b97f9f9901c','{"seq":23,"type":"fault","round":2,"at":"2027-01-15T08:00:46.500Z","code":"device_lost","message":"The wheel was lost: It was unplugged.","remedy":"Plug it in.","needs_supervisor":false}');
INSERT INTO "events" VALUES(24,'resumed',2,'4386cf3fd0322c55b02cd0819e0e974ff779b600f47b8bcf9571a77b948c4c9f','{"seq":24,"type":"resumed","round":2,"at":"2027-01-15T08:00:48.750Z","by":"pit-1","reason":null}');
INSERT INTO "events" VALUES(25,'round_opened',3,'6b9b81eef46871e734cf7f33b8eed0e7fc35900fff5e74220373b639f54c20aa','{"seq":25,"type":"round_opened","round":3,"at":"2027-01-15T08:00:48.750Z","croupier":"croupier-1","closes_at":"2027-01-15T08:01:08.750Z"}');
INSERT INTO "events" VALUES(26,'bets_closed',3,'0ddf8bed75714787477caecad89c82962df1212394e106253690364cec1748cc','{"seq":26,"type":"bets_closed","round":3,"at":"2027-01-15T08:00:50.500Z","cause":"launch"}');
INSERT INTO "events" VALUES(27,'ball_launched',3,'9eca641bc4b30c50886d322887fac8a480f0dd0e868f13bf9164484c2b808e43','{"seq":27,"type":"ball_launched","round":3,"at":"2027-01-15T08:00:50.500Z"}');
INSERT INTO "events" VALUES(28,'result',3,'b5429f17197d6e72afa24ca51623643e8afc388dd8b7473648b26bb538e13981','{"seq":28,"type":"result","round":3,"at":"2027-01-15T08:01:06.500Z","result":{"pocket":"1"},"rotations":3,"rotations_source":"counted","evidence":{"driver":"sensorhead","rotations":3,"passes":10,"missed_passes":0,"ignored_pulses":0,"ball":"clockwise","rotor":"anticlockwise","lap_seconds":[1.98,2.23,2.45],"rotor_turn_seconds":5.55,"pocket_readings":["P0: 5 (-0.36) not used","P0: 29 (+0.19)","P2: 1 (-0.00)","P1: 1 (-0.00)","P0: 1 (-0.00)","P2: 1 (-0.00)"],"offsets":{},"pulses":"P0@0 Z0@0 Z0@1571740 R1@1789067 R2@2410936 R0@3074318 Z2@3407236 R1@3768709 R2@4482460 R0@5233934 Z1@5248247 R1@5999172 R2@6805052 Z0@7094788 R0@7614760 R1@8444493 Z2@8946878 P0@9896761 P0@9984393 Z1@10804533 P0@11638869 P2@12415653 Z0@12667769 P1@14283730 Z2@14536603 P0@16157419 Z1@16411052 P2@18036738 Z0@18291132","launched":2410936,"noisy_rim":false,"until":18291132},"salt":"2d0b15e757632b83"}');
INSERT INTO "events" VALUES(29,'round_settled',3,'2866baf90dec975193b36b2f2289bdca2347c6e06aaf607703a0f8b642d8775f','{"seq":29,"type":"round_settled","round":3,"at":"2027-01-15T08:01:06.500Z","result":{"pocket":"1"},"staked":0,"paid":0,"payouts":{},"imprisoned":[],"freed":[{"player":"a","on":"red","amount":501,"round":1}],"forfeited":[]}');
INSERT INTO "events" VALUES(30,'round_corrected',2,'7936647b30b8ff420b557d6149d610d7e90c500b9b2ebc8315b32e2d7724c810','{"seq":30,"type":"round_corrected","round":2,"at":"2027-01-15T08:01:06.500Z","by":"pit-1","reason":"video","result":{"pocket":"17"},"previous":null,"reversed":{"a":601},"payouts":{"a":3600},"prison":[],"request":{"route":"corrections","id":"request-14","digest":"41b962e0e260c982bfb8ccadbe5a6cb8","reply":{"id":"request-14","round":2,"result":{"pocket":"17"},"previous":null,"changes":[{"player":"a","change":2999,"prison_change":0,"balance":13499}]}}}');
INSERT INTO "events" VALUES(31,'cashed_out',3,'774d6a6d604d3005012cafa80c98743338a1de7b8da4ce78ac80a7327ba62e1b','{"seq":31,"type":"cashed_out","round":3,"at":"2027-01-15T08:01:06.500Z","player":"a","amount":13499,"by":"platform-1","request":{"route":"cash-outs","id":"request-15","digest":"499cd46d497dc189853914f4d6809865","reply":{"id":"request-15","player":"a","amount":13499,"balance":0,"at_stake":0,"in_prison":0}}}');
INSERT INTO "events" VALUES(32,'table_closed',3,'ecaaa0b3664ff0b2774012a357862d940662d5f1a6e96306a7fc7fe90c626c4b','{"seq":32,"type":"table_closed","round":3,"at":"2027-01-15T08:01:06.500Z","payouts":{},"by":"pit-1","reason":null}');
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
INSERT INTO "rounds" VALUES(2,'settled','{"pocket":"17"}','2027-01-15T08:00:46.500Z','croupier-1',0,1,20,22,5,5);
INSERT INTO "rounds" VALUES(3,'settled','{"pocket":"1"}','2027-01-15T08:00:48.750Z','croupier-1',1,0,25,29,6,5);
CREATE TABLE snapshot (seq INTEGER PRIMARY KEY, hash TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "snapshot" VALUES(19,'9074014f23be29e08c86780bfe42156271328ac535da170b695b2a4bae5a42bb','{"journal_id":"178bc5e9-500b-4106-a925-828cf6656e6b","table_id":"roulette-1","round":1,"result":{"pocket":"0"},"prison":[{"player":"a","on":"red","amount":501,"round":1}],"fault":null,"closing":false,"croupier":"croupier-1","recent":[{"round":1,"pocket":"0"}],"void_reason":null,"phase":"result","rules":{"game":"roulette","currency":"XXX","betting_seconds":20.0,"decision_seconds":10.0,"result_seconds":4.0,"resume":"supervisor","limits":{"inside_min":100,"inside_max":10000,"outside_min":500,"outside_max":200000,"round_max":null},"roulette":{"wheel":"single_zero","zero_rule":"en_prison","min_rotations":3,"dolly":"auto"},"red_dog":{"decks":1,"shuffle":"every_hand","cut_card_percent":75,"burn_after_shuffle":0,"burn_each_hand":0,"pays":{"spread_1":5,"spread_2":4,"spread_3":2,"spread_4_or_more":1,"three_of_a_kind":11}}},"ledger":{"free":{"a":9999},"staked":{},"prison":{"a":501},"house":{"":-1500},"cage":{"":-9000}}}');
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
