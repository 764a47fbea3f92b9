SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.wigwag_environments (
    name text NOT NULL,
    "position" bigint NOT NULL,
    revision bigint NOT NULL,
    server_kills text NOT NULL
);

CREATE TABLE public.wigwag_revisions (
    environment text NOT NULL,
    number bigint NOT NULL,
    digest text NOT NULL,
    created_at bigint NOT NULL,
    author text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL,
    omitted_changes bigint NOT NULL,
    changes text NOT NULL,
    document text NOT NULL
);

CREATE TABLE public.wigwag_schema (
    version bigint NOT NULL
);

CREATE TABLE public.wigwag_tokens (
    digest text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    environments text,
    created_at bigint NOT NULL,
    created_by text NOT NULL,
    revoked_at bigint,
    revoked_by text
);

COPY public.wigwag_environments (name, "position", revision, server_kills) FROM stdin;
development	0	1	[]
qa	3	1	[]
staging	1	2	[]
production	2	5	["checkout"]
\.

COPY public.wigwag_revisions (environment, number, digest, created_at, author, action, reason, omitted_changes, changes, document) FROM stdin;
development	1	4a41c4c1acfbf41315ff4d6da6deb794f13ddaaaca5cd57481eeed0a74dc1cf4	1798210344	wigwag-server	create		0	[]	{\n  "schema": 1,\n  "revision": 1,\n  "environment": "development",\n  "flags": []\n}\n
staging	1	8efc9115bf95d60ee5caeb61feb5a7af2c807d088b2d9490221baf535e70d18d	1798210344	wigwag-server	create		0	[]	{\n  "schema": 1,\n  "revision": 1,\n  "environment": "staging",\n  "flags": []\n}\n
production	1	0a6e72b8c15ef4c56a41cd4c0a3f711ff4ba27ee663d0fcc362628c0e67198a4	1798210344	wigwag-server	create		0	[]	{\n  "schema": 1,\n  "revision": 1,\n  "environment": "production",\n  "flags": []\n}\n
qa	1	f5351fdcf77a89ee448a41592e1a5e4c75a33baab44a65902ef52b333f71b210	1798210344	admin	create		0	[]	{\n  "schema": 1,\n  "revision": 1,\n  "environment": "qa",\n  "flags": []\n}\n
production	2	26f889d75ff9bb5bdce46164e4eed48be70c465ce522644f6103937175f324a1	1798210344	former	push	Release 2.1	0	[{"sentences":["added, serving 2"],"subject":"ratio"}]	{\n  "revision": 2,\n  "environment": "production",\n  "flags": [\n    {"flag": "ratio", "value": 2.0}\n  ]\n}\n
staging	2	0146fdcb8c623dc9745781ac2849ea7feb2b0698615910f05fb3a431cac5f423	1798210344	admin	set		0	[{"sentences":["added, serving true"],"subject":"checkout"}]	{\n  "schema": 1,\n  "revision": 2,\n  "environment": "staging",\n  "flags": [\n    {"flag": "checkout", "value": true}\n  ]\n}\n
production	3	c62e8a94d53b21d08cf71921d038b4bb5a407bf3a8bb2137a506d7bc24b8d3db	1798210344	admin	promote		0	[{"sentences":["added, serving true"],"subject":"checkout"}]	{\n  "revision": 3,\n  "environment": "production",\n  "flags": [\n    {"flag": "ratio", "value": 2.0},\n    {"flag": "checkout", "value": true}\n  ]\n}\n
production	4	962226040d4d660593ffe658f6daaa2efb68f29021f6a8c80a616983d9b4e125	1798210344	on-call	set	It's "faster"	0	[{"sentences":["the value changes from 2 to 2.5"],"subject":"ratio"}]	{\n  "revision": 4,\n  "environment": "production",\n  "flags": [\n    {"flag": "ratio", "value": 2.5},\n    {"flag": "checkout", "value": true}\n  ]\n}\n
production	5	956d594cac3a631b373047d6247ad605f60296ead68763831e6ac11d1c254118	1798210344	on-call	kill	Payments fail 🔥	0	[{"sentences":["killed, so everyone gets false"],"subject":"checkout"}]	{\n  "revision": 5,\n  "environment": "production",\n  "flags": [\n    {"flag": "ratio", "value": 2.5},\n    {"flag": "checkout", "value": true, "killed": true}\n  ]\n}\n
\.

COPY public.wigwag_schema (version) FROM stdin;
1
\.

COPY public.wigwag_tokens (digest, name, role, environments, created_at, created_by, revoked_at, revoked_by) FROM stdin;
b98c9b93bcac5ddbf030a130b46430d0cac4e591c55b0c65072eebb9c4739985	admin	admin	\N	1798210344	wigwag-server	\N	\N
18197e79cc3f96c30432ede70f9e98bfe3c65c01a6632356362b76d3f65a7feb	production-client	client	["production"]	1798210344	wigwag-server	\N	\N
3e95a66015ba17b8a97f76e88b7aa50652653faf4d906d8642ffe5a923f491f1	on-call	editor	["production","staging"]	1798210344	admin	\N	\N
1e2077aea5f7185af9d584214970fd4defd2fa018b9724a7dd64a0bb37253d6c	former	editor	\N	1798210344	admin	1798210344	admin
\.

ALTER TABLE ONLY public.wigwag_environments
    ADD CONSTRAINT wigwag_environments_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.wigwag_revisions
    ADD CONSTRAINT wigwag_revisions_pkey PRIMARY KEY (environment, number);

ALTER TABLE ONLY public.wigwag_schema
    ADD CONSTRAINT wigwag_schema_pkey PRIMARY KEY (version);

ALTER TABLE ONLY public.wigwag_tokens
    ADD CONSTRAINT wigwag_tokens_pkey PRIMARY KEY (digest);
