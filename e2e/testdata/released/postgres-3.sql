--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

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

--
-- Name: crawl_enqueue(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.crawl_enqueue() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$BEGIN INSERT INTO crawl_queue (run_id, source) VALUES (NEW.run_id, coalesce(NEW.source, '')); RETURN NULL; END$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: crawl_acks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_acks (
    id bigint NOT NULL,
    source text NOT NULL,
    body text NOT NULL
);


--
-- Name: crawl_acks_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.crawl_acks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: crawl_acks_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.crawl_acks_id_seq OWNED BY public.crawl_acks.id;


--
-- Name: crawl_alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_alerts (
    id text NOT NULL,
    source text NOT NULL,
    opened_at bigint NOT NULL,
    closed_at bigint NOT NULL,
    acked_at bigint DEFAULT 0 NOT NULL,
    body text NOT NULL,
    acked_by text DEFAULT ''::text NOT NULL,
    ack_note text DEFAULT ''::text NOT NULL
);


--
-- Name: crawl_baselines; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_baselines (
    source text NOT NULL,
    memory text NOT NULL
);


--
-- Name: crawl_checkpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_checkpoints (
    source text NOT NULL,
    at bigint NOT NULL,
    memory text NOT NULL
);


--
-- Name: crawl_heartbeats; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_heartbeats (
    source text NOT NULL,
    run_id text DEFAULT ''::text NOT NULL,
    phase text DEFAULT ''::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    phase_since bigint DEFAULT 0 NOT NULL,
    pulse_at bigint DEFAULT 0 NOT NULL,
    stopped_pulse bigint DEFAULT 0 NOT NULL,
    totals text DEFAULT ''::text NOT NULL,
    stop text DEFAULT ''::text NOT NULL
);


--
-- Name: crawl_importing; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_importing (
    first_id bigint NOT NULL,
    last_id bigint NOT NULL
);


--
-- Name: crawl_judged; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_judged (
    run_id text NOT NULL,
    source text NOT NULL,
    at bigint NOT NULL
);


--
-- Name: crawl_meta; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_meta (
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: crawl_outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_outbox (
    id bigint NOT NULL,
    event_ids text NOT NULL,
    channel text NOT NULL,
    source text NOT NULL,
    alert_ids text NOT NULL,
    created_at bigint NOT NULL,
    done_at bigint DEFAULT 0 NOT NULL,
    fate text DEFAULT ''::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    body text NOT NULL,
    farewell integer DEFAULT 0 NOT NULL
);


--
-- Name: crawl_outbox_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.crawl_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: crawl_outbox_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.crawl_outbox_id_seq OWNED BY public.crawl_outbox.id;


--
-- Name: crawl_phases; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_phases (
    run_id text NOT NULL,
    since bigint NOT NULL,
    phase text NOT NULL
);


--
-- Name: crawl_pruned; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_pruned (
    id bigint NOT NULL,
    source text NOT NULL,
    week_end bigint NOT NULL,
    runs integer NOT NULL,
    body bytea NOT NULL
);


--
-- Name: crawl_pruned_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.crawl_pruned_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: crawl_pruned_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.crawl_pruned_id_seq OWNED BY public.crawl_pruned.id;


--
-- Name: crawl_queue; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_queue (
    id bigint NOT NULL,
    run_id text,
    source text NOT NULL
);


--
-- Name: crawl_queue_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.crawl_queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: crawl_queue_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.crawl_queue_id_seq OWNED BY public.crawl_queue.id;


--
-- Name: crawl_run_details; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_run_details (
    run_id text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    is_excluded integer DEFAULT 0 NOT NULL,
    is_accepted integer DEFAULT 0 NOT NULL,
    presumed integer DEFAULT 0 NOT NULL,
    output text DEFAULT ''::text NOT NULL,
    accepted_findings text DEFAULT ''::text NOT NULL,
    contents bytea
);


--
-- Name: crawl_runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_runs (
    run_id text NOT NULL,
    source text,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    status text,
    items integer,
    errors integer,
    http_429 integer
);


--
-- Name: crawl_schedulers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_schedulers (
    name text NOT NULL,
    beat_at bigint NOT NULL,
    sources text NOT NULL
);


--
-- Name: crawl_schema; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_schema (
    version integer NOT NULL
);


--
-- Name: crawl_silences; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_silences (
    id text NOT NULL,
    pattern text NOT NULL,
    reason text NOT NULL,
    starts_at bigint NOT NULL,
    ends_at bigint NOT NULL
);


--
-- Name: crawl_slots; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_slots (
    source text NOT NULL,
    slot bigint NOT NULL,
    holder text NOT NULL
);


--
-- Name: crawl_sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_sources (
    source text NOT NULL,
    state text NOT NULL
);


--
-- Name: crawl_threads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_threads (
    alert_id text NOT NULL,
    channel text NOT NULL,
    ref text NOT NULL
);


--
-- Name: crawl_triggers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_triggers (
    source text NOT NULL,
    requested_at bigint NOT NULL
);


--
-- Name: crawl_acks id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_acks ALTER COLUMN id SET DEFAULT nextval('public.crawl_acks_id_seq'::regclass);


--
-- Name: crawl_outbox id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_outbox ALTER COLUMN id SET DEFAULT nextval('public.crawl_outbox_id_seq'::regclass);


--
-- Name: crawl_pruned id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_pruned ALTER COLUMN id SET DEFAULT nextval('public.crawl_pruned_id_seq'::regclass);


--
-- Name: crawl_queue id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_queue ALTER COLUMN id SET DEFAULT nextval('public.crawl_queue_id_seq'::regclass);


--
-- Data for Name: crawl_acks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_acks (id, source, body) FROM stdin;
1	early	{"by":"bo","note":"","at":"2027-01-02T07:13:01.239369Z","rule":"volume","field":"","episode":"since run f10b55cedded","severity":"critical"}
\.


--
-- Data for Name: crawl_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_alerts (id, source, opened_at, closed_at, acked_at, body, acked_by, ack_note) FROM stdin;
0c4991cf0a25	proxy-a	1798873980881881	1798873981145383	0	{"id":"0c4991cf0a25","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","closed_at":"2027-01-02T07:13:01.145383Z","closed_by":"recovered","ending":"The latest run succeeded."}],"opened_run_id":"6110cffe093d","opened_at":"2027-01-02T07:13:00.881881Z","closed_at":"2027-01-02T07:13:01.145383Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"b10be693f613","cause":"proxy","shared":"a failing proxy","joined_at":"2027-01-02T07:13:00.928412Z"},"pass":2,"heard":["webhook"],"announced_at":"2027-01-02T07:13:00.928412Z","told_at":"2027-01-02T07:13:01.159552Z"}		
7ddbcfc19c79	proxy-b	1798873980916829	0	0	{"id":"7ddbcfc19c79","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"b60b3947150d","opened_at":"2027-01-02T07:13:00.916829Z","incident":{"id":"b10be693f613","cause":"proxy","shared":"a failing proxy","joined_at":"2027-01-02T07:13:00.928412Z"},"pass":2,"heard":["webhook"],"announced_at":"2027-01-02T07:13:00.928412Z","told_at":"2027-01-02T07:13:00.928412Z"}		
89b54d32651d	acked	1798873980971714	0	1798873981077279	{"id":"89b54d32651d","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true}],"opened_run_id":"b810c46f92e9","opened_at":"2027-01-02T07:13:00.971714Z","acked_at":"2027-01-02T07:13:01.077279Z","acked_by":"ana","ack_note":"site is down","acks":[{"by":"ana","note":"site is down","at":"2027-01-02T07:13:01.077279Z"}],"pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}	ana	site is down
c26c615abe67	held	1798873980982763	0	0	{"id":"c26c615abe67","source":"held","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"24d1165d3f26","since":"2027-01-02T07:13:00.982763Z","since_run_id":"24d1165d3f26","fired_at":"2027-01-02T07:13:00.982763Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"24d1165d3f26","since":"2027-01-02T07:13:00.982763Z","since_run_id":"24d1165d3f26","fired_at":"2027-01-02T07:13:00.982763Z","unclear":true}],"opened_run_id":"24d1165d3f26","opened_at":"2027-01-02T07:13:00.982763Z","pass":4}		
ba5389d53c1b	partly	1798873981037585	0	0	{"id":"ba5389d53c1b","source":"partly","rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%. No longer firing: \\"volume dropped\\".","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z","findings":[{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z","unclear":true,"closed_at":"2027-01-02T07:13:01.122405Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"df7e0559beb0","opened_at":"2027-01-02T07:13:01.037585Z","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}		
d274119f0541	whole	1798873981015482	1798873981122405	0	{"id":"d274119f0541","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true,"closed_at":"2027-01-02T07:13:01.122405Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"a9be47142698","opened_at":"2027-01-02T07:13:01.015482Z","closed_at":"2027-01-02T07:13:01.122405Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.122405Z"}		
9fac5baca15c	waiting	1798873981176734	0	0	{"id":"9fac5baca15c","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true}],"opened_run_id":"5ec93d0e50b5","opened_at":"2027-01-02T07:13:01.176734Z","pass":7,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.189786Z","told_at":"2027-01-02T07:13:01.189786Z"}		
738c0170b0e7		1798873981189786	0	0	{"id":"738c0170b0e7","source":"","rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2027-01-02 07:13 UTC; the last error was: HTTP 403.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert.","findings":[{"rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2027-01-02 07:13 UTC; the last error was: HTTP 403.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert."}],"opened_at":"2027-01-02T07:13:01.189786Z","pass":7}		
\.


--
-- Data for Name: crawl_baselines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_baselines (source, memory) FROM stdin;
acked	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":5,"through":"2027-01-02T07:13:00.971714Z","last":{"run_id":"b810c46f92e9","at":"2027-01-02T07:13:00.971714Z","items":0},"last_ok":{"run_id":"b810c46f92e9","at":"2027-01-02T07:13:00.971714Z","items":0},"last_good":{"run_id":"0b0a257b2d8d","at":"2027-01-02T07:13:00.598529Z","items":100},"trend":[100,100,100,100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"b810c46f92e9"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"b810c46f92e9"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true,"failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"b810c46f92e9"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 3 good runs.","run_id":"0b0a257b2d8d"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and no worse in the last 3 good runs.","run_id":"0b0a257b2d8d"}],"series":{"":{"fields.fields":{"good":"1*4","last":1798873980},"volume.items":{"good":"100*4","last":1798873980,"spell":{"values":[0],"since":1798873980},"calendar":{"open":{"from":1798873980,"worst":0}},"days":{"means":"100","since":1798873980,"count":4}},"volume.items3":{"good":"100*4","last":1798873980},"volume.quiet":{"good":"0*4","last":1798873980}},"price":{"null_share.missing":{"good":"0*4","last":1798873980}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"fresh":{"pools":3,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"0*4","last":1798873980,"first":1798873980,"weekends":true},"good_at":[1798873980,1798873980,1798873980,1798873980]}
archive	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":561,"through":"2027-01-02T07:13:00.380001Z","last":{"run_id":"archive-kept","at":"2027-01-02T07:13:00.380001Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2027-01-02T07:13:00.380001Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-kept"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-kept"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: it usually has 100 items, and no worse in the last 30 good runs.","run_id":"archive-kept"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-kept"}],"series":{"":{"volume.items":{"good":"100*60","last":1798873980,"calendar":{"past":[{"from":1793734200,"to":1793737800,"span":3600,"worst":0}]},"days":{"means":"100*26","since":1798873980,"count":1}},"volume.items3":{"good":"100*30","last":1798873980},"volume.quiet":{"good":"3600*29 3197580","last":1798873980}}},"past":{"fresh":{"pools":3,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"3600*29 3197580","last":1798873980,"calendar":{"past":[{"from":1795678200,"to":1798872180,"span":3193980,"worst":3197580}]},"first":1793664000,"longest":3197580,"weekends":true},"good_at":[1795575600,1795579200,1795582800,1795586400,1795590000,1795593600,1795597200,1795600800,1795604400,1795608000,1795611600,1795615200,1795618800,1795622400,1795626000,1795629600,1795633200,1795636800,1795640400,1795644000,1795647600,1795651200,1795654800,1795658400,1795662000,1795665600,1795669200,1795672800,1795676400,1798873980]}
catalog	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2027-01-02T07:13:00.539521Z","last":{"run_id":"a4c8b5518324","at":"2027-01-02T07:13:00.539521Z","took":13867000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"a4c8b5518324","at":"2027-01-02T07:13:00.539521Z","took":13867000,"items":40,"http_429":0,"host":"scraper-host"},"trend":[40,40,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"a4c8b5518324"},{"rule":"http_429","field":"","state":"ok","value":0,"threshold":0,"message":"0 responses with status 429; the limit is 0.","run_id":"a4c8b5518324"},{"rule":"blocked","field":"","state":"ok","value":0,"threshold":0.081396,"message":"Refusals and server errors were 0% of 42 responses; the limit is 8.1%.","basis":"learned","learned":"Learned: usually 0% of its responses are refusals or server errors, and no worse in the last 3 good runs.","run_id":"a4c8b5518324"},{"rule":"duplicates","field":"","state":"ok","value":0,"threshold":0.2,"message":"40 items, 40 of them distinct, so 0% repeat; the limit is 20%.","basis":"learned","learned":"Learned: usually 0% of its items repeat, and no worse in the last 3 good runs.","run_id":"a4c8b5518324"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 3 good runs to go by, the limit is a loose one.","run_id":"a4c8b5518324"},{"rule":"error_rate","field":"","state":"ok","value":0,"threshold":0.05,"message":"0 errors for 40 items is 0%; the limit is 5%.","run_id":"a4c8b5518324"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 3 good runs.","run_id":"a4c8b5518324"},{"rule":"null_share","field":"url","state":"ok","value":0,"threshold":0.15,"message":"url missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 3 good runs.","run_id":"a4c8b5518324"},{"rule":"fields","field":"","state":"ok","value":2,"threshold":6,"message":"Most items have 2 fields; the limit is 6.","basis":"learned","learned":"Learned: its items usually have 2 fields, and no worse in the last 3 good runs.","run_id":"a4c8b5518324"},{"rule":"values","field":"price","state":"ok","value":null,"threshold":null,"message":"price has no unusual values.","run_id":"a4c8b5518324"},{"rule":"values","field":"url","state":"ok","value":null,"threshold":null,"message":"url has no unusual values.","run_id":"a4c8b5518324"},{"rule":"frozen","field":"","state":"ok","value":0,"threshold":null,"message":"The content of its 40 items has not changed for 0s, in 4 runs, apart from price.","run_id":"a4c8b5518324"},{"rule":"duration","field":"","state":"ok","value":0.013867,"threshold":null,"message":"The run took 14ms.","run_id":"a4c8b5518324"},{"rule":"memory","field":"","state":"ok","value":null,"threshold":null,"message":"The run's memory stayed under 26 MiB.","run_id":"a4c8b5518324"},{"rule":"turnover","field":"","state":"ok","value":0,"threshold":null,"message":"By url, 0% of the items are new since the last good run, where 0% is usual.","run_id":"a4c8b5518324"}],"series":{"":{"blocked.refused":{"good":"0*4","last":1798873980},"duplicates.repeats":{"good":"0*4","last":1798873980},"duration.duration":{"good":"0.015758 0.013168 0.015503 0.013867","last":1798873980},"error_rate.errors":{"good":"0*4","last":1798873980},"fields.fields":{"good":"2*4","last":1798873980},"frozen.unchanged":{"good":"0","last":1798873980},"http_429.rate_limited":{"good":"0*4","last":1798873980},"memory.memory":{"good":"26906624 26841088 26972160 26841088","last":1798873980},"turnover.gone":{"good":"0*3","last":1798873980},"turnover.gone2":{"good":"0*3","last":1798873980},"turnover.new":{"good":"0*3","last":1798873980},"turnover.new2":{"good":"0*3","last":1798873980},"volume.capped":{"good":"0*4","last":1798873980},"volume.items":{"good":"40*4","last":1798873980,"days":{"means":"40","since":1798873980,"count":4}},"volume.items3":{"good":"40*4","last":1798873980},"volume.quiet":{"good":"0*4","last":1798873980}},"price":{"null_share.gap":{"good":"0*3","last":1798873980},"null_share.missing":{"good":"0*4","last":1798873980},"values.changed":{"good":"1*3","last":1798873980},"values.commonest":{"good":"0*4","last":1798873980},"values.equal":{"good":"0*3","last":1798873980},"values.garbled":{"good":"0*4","last":1798873980},"values.markup":{"good":"0*4","last":1798873980},"values.no_number":{"good":"0*4","last":1798873980},"values.rescaled":{"good":"0*3","last":1798873980},"values.rounded":{"good":"0*4","last":1798873980},"values.scale":{"good":"29 29.999 31.003 31.996","last":1798873980},"values.scale2":{"good":"29 29.999 31.003 31.996","last":1798873980},"values.shape":{"good":"0*3","last":1798873980},"values.spreading":{"good":"0*3","last":1798873980},"values.taint":{"good":"0*3","last":1798873980},"values.zero":{"good":"0*3","last":1798873980}},"url":{"null_share.gap":{"good":"0*3","last":1798873980},"null_share.missing":{"good":"0*4","last":1798873980},"values.begins":{"good":"0*3","last":1798873980},"values.changed":{"good":"0*3","last":1798873980},"values.commonest":{"good":"0*4","last":1798873980},"values.ends":{"good":"0*3","last":1798873980},"values.equal":{"good":"0*3","last":1798873980},"values.garbled":{"good":"0*4","last":1798873980},"values.lengths":{"good":"0*3","last":1798873980},"values.markup":{"good":"0*4","last":1798873980},"values.shape":{"good":"0*3","last":1798873980},"values.spreading":{"good":"0*3","last":1798873980},"values.taint":{"good":"0*3","last":1798873980}}},"past":{"fields":{"price":{"runs":2,"complete":true,"numbers":true,"forms":{"day":20820,"varied":true,"shapes":{"9":1},"sizes":{"from":32,"to":45}}},"url":{"runs":2,"complete":true,"identifies":3,"forms":{"day":20820,"varied":true,"shapes":{"/a/9":1},"lengths":{"from":16,"to":18}}}},"content":{"digest":"986875e8ef","fields":{"price":"640ec91a37","url":"77e913db00"},"first":1798873980,"since":1798873980,"until":1798873980,"repeats":3,"runs":1},"items":{"latest":{"at":1798873980,"samples":[{"key":["url"],"hashes":[130830340,177318391,199185561,437890374,506538734,601937621,654983955,768742471,964645777,1101869166,1269932428,1339963978,1514171400,1541364054,1622695898,1658867244,1761279975,1950298398,1972039868,2094526668,2142697311,2247261093,2311081246,2361528357,2393225629,2473819077,2577799348,2719205775,2750225838,2846223995,2941813551,3025588664,3127846920,3412618712,3724555874,3853040236,3981602992,4058437957,4210271608,4216097675],"whole":true,"columns":{"price":{"cells":"xq8icwOtcMR8LDEs58991EFkkVFRRehli6SUxMMT"},"url":{"cells":"dvSY9g4zxRv8MRL_GkTb7NqnOUV5pIsL4D9TYkkr"}}},{"key":["price"],"hashes":[47728834,154818973,300145846,364330644,379611422,384348856,385695940,557754824,745514813,771920254,874574905,897589788,1014507512,1144481265,1490869643,1504744584,1651582179,1666239205,1717691677,1829996645,2076505624,2089308018,2098931205,2250200909,2274551050,2344725944,2563706384,2606602554,2748714920,2859906972,3071618237,3299444231,3460274942,3526210801,3592886435,3905893747,3935656100,4050650609,4091721357,4167297552],"whole":true,"columns":{"price":{"cells":"BeAojRAJ953Ph8lJ2K3CH72-8NWyDb0gCw0lT_cN"},"url":{"cells":"2HBfktnqoguTGRDH7LDWagV6ZVV8e0Nz2RyDafbl"}}}]},"key":["url"]},"counts":{"last":40,"loose":8},"fresh":{"pools":3,"seen":70},"version":2,"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"0*3","last":1798873980,"first":1798873980,"weekends":true},"habits":{"mix":{"blocked":{"good":"0*4"},"moved":{"good":"0.02381*4"},"network":{"good":"0*4"},"proxy":{"good":"0*4"},"rate_limited":{"good":"0*4"},"site_down":{"good":"0*4"}},"first_item":{"good":"0.015758 0.013168 0.015503 0.013867"}},"items_at":{"key":"."},"good_at":[1798873980,1798873980,1798873980,1798873980]}
early	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2027-01-02T07:13:00.636124Z","last":{"run_id":"fc0282935cce","at":"2027-01-02T07:13:00.636124Z","items":100},"last_ok":{"run_id":"fc0282935cce","at":"2027-01-02T07:13:00.636124Z","items":100},"trend":[100,100,100,100]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"fc0282935cce"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"fc0282935cce"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":50,"message":"100 items; expected at least 50 (50% of the median 100).","learned":"With only 3 good runs to go by, the limit is a loose one.","run_id":"fc0282935cce"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"fc0282935cce"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 3 good runs.","run_id":"fc0282935cce"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and no worse in the last 3 good runs.","run_id":"fc0282935cce"}],"series":{"":{"fields.fields":{"good":"1*4","last":1798873980},"volume.items":{"good":"100*4","last":1798873980,"days":{"means":"100","since":1798873980,"count":4}},"volume.items3":{"good":"100*4","last":1798873980},"volume.quiet":{"good":"0*4","last":1798873980}},"price":{"null_share.missing":{"good":"0*4","last":1798873980}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"fresh":{"pools":3,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"0*3","last":1798873980,"first":1798873980,"weekends":true},"good_at":[1798873980,1798873980,1798873980,1798873980]}
held	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":2,"through":"2027-01-02T07:13:00.982763Z","last":{"run_id":"24d1165d3f26","at":"2027-01-02T07:13:00.982763Z","items":0},"last_ok":{"run_id":"24d1165d3f26","at":"2027-01-02T07:13:00.982763Z","items":0},"last_good":{"run_id":"3f3e54b4e4fc","at":"2027-01-02T07:13:00.757191Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"24d1165d3f26"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"24d1165d3f26"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"24d1165d3f26","since":"2027-01-02T07:13:00.982763Z","since_run_id":"24d1165d3f26","fired_at":"2027-01-02T07:13:00.982763Z","unclear":true,"failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"24d1165d3f26"}],"series":{"":{"volume.items":{"good":"100","last":1798873980,"spell":{"values":[0],"since":1798873980},"calendar":{"open":{"from":1798873980,"worst":0}},"days":{"means":"100","since":1798873980,"count":1}},"volume.items3":{"good":"100","last":1798873980},"volume.quiet":{"good":"0","last":1798873980}}},"past":{"fresh":{"pools":1,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"0","last":1798873980,"first":1798873980,"weekends":true},"good_at":[1798873980]}
partly	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":6,"through":"2027-01-02T07:13:01.037585Z","last":{"run_id":"df7e0559beb0","at":"2027-01-02T07:13:01.037585Z","items":40},"last_ok":{"run_id":"df7e0559beb0","at":"2027-01-02T07:13:01.037585Z","items":40},"last_good":{"run_id":"9fe6654fc172","at":"2027-01-02T07:13:00.719221Z","items":100},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"df7e0559beb0"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"df7e0559beb0"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 4 good runs to go by, the limit is a loose one.","run_id":"df7e0559beb0"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"df7e0559beb0"},{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z","failures":2,"onsets":1,"acceptable":true},{"rule":"fields","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its fields.","run_id":"df7e0559beb0"}],"series":{"":{"fields.fields":{"good":"1*4","last":1798873980},"volume.items":{"good":"40*4","last":1798873981,"former":"100*4"},"volume.items3":{"good":"100*4 40","last":1798873981},"volume.quiet":{"good":"0*5","last":1798873981}},"price":{"null_share.missing":{"good":"0*4","last":1798873981,"spell":{"values":[0.5,0.5],"since":1798873981},"calendar":{"open":{"from":1798873981,"worst":0.5}}}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"fresh":{"pools":3,"seen":70},"found_at":1798873981},"batches":{"lone":true},"gaps":{"good":"0*3 1 0","last":1798873981,"first":1798873980,"longest":1,"weekends":true},"good_at":[1798873980,1798873980,1798873980,1798873980]}
proxy-a	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2027-01-02T07:13:01.145383Z","last":{"run_id":"739d2b7f0e3c","at":"2027-01-02T07:13:01.145383Z","items":100},"last_ok":{"run_id":"739d2b7f0e3c","at":"2027-01-02T07:13:01.145383Z","items":100},"trend":[100,100],"crashes":["2027-01-02T07:13:00.86099Z","2027-01-02T07:13:00.87773Z"]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"739d2b7f0e3c","onsets":2},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"739d2b7f0e3c"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":20,"message":"100 items; expected at least 20 (20% of the median 100).","learned":"With only 1 good run to go by, the limit is a loose one.","run_id":"739d2b7f0e3c"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"739d2b7f0e3c"}],"series":{"":{"volume.items":{"good":"100*2","last":1798873981,"days":{"means":"100","since":1798873980,"count":2}},"volume.items3":{"good":"100*2","last":1798873981},"volume.quiet":{"good":"0 1","last":1798873981}}},"past":{"fresh":{"pools":2,"seen":70},"found_at":1798873981},"batches":{"lone":true},"gaps":{"good":"0*2 1","last":1798873981,"first":1798873980,"longest":1,"weekends":true},"good_at":[1798873980,1798873981]}
proxy-b	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":3,"through":"2027-01-02T07:13:00.916829Z","last":{"run_id":"b60b3947150d","at":"2027-01-02T07:13:00.916829Z","took":4059000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"50e3794f4a9e","at":"2027-01-02T07:13:00.744314Z","items":100},"trend":[100],"crashes":["2027-01-02T07:13:00.894148Z","2027-01-02T07:13:00.91277Z"]},"findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","failures":2,"onsets":1},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"50e3794f4a9e"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":1,"message":"100 items; expected at least 1.","learned":"With no good run to go by, the limit is a loose one.","run_id":"50e3794f4a9e"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"50e3794f4a9e"}],"series":{"":{"volume.items":{"good":"100","last":1798873980,"days":{"means":"100","since":1798873980,"count":1}},"volume.items3":{"good":"100","last":1798873980},"volume.quiet":{"good":"0","last":1798873980}}},"past":{"fresh":{"pools":1,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"0*2","last":1798873980,"first":1798873980,"weekends":true},"good_at":[1798873980]}
waiting	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":2,"through":"2027-01-02T07:13:01.176734Z","last":{"run_id":"5ec93d0e50b5","at":"2027-01-02T07:13:01.176734Z","items":0},"last_ok":{"run_id":"5ec93d0e50b5","at":"2027-01-02T07:13:01.176734Z","items":0},"last_good":{"run_id":"88e4ebd7c08a","at":"2027-01-02T07:13:00.768092Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"5ec93d0e50b5"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"5ec93d0e50b5"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true,"failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"5ec93d0e50b5"}],"series":{"":{"volume.items":{"good":"100","last":1798873981,"spell":{"values":[0],"since":1798873981},"calendar":{"open":{"from":1798873981,"worst":0}},"days":{"means":"100","since":1798873980,"count":1}},"volume.items3":{"good":"100","last":1798873981},"volume.quiet":{"good":"0","last":1798873981}}},"past":{"fresh":{"pools":1,"seen":70},"found_at":1798873980},"batches":{"lone":true},"gaps":{"good":"1","last":1798873981,"first":1798873980,"longest":1,"weekends":true},"good_at":[1798873980]}
whole	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":6,"through":"2027-01-02T07:13:01.015482Z","last":{"run_id":"a9be47142698","at":"2027-01-02T07:13:01.015482Z","items":40},"last_ok":{"run_id":"a9be47142698","at":"2027-01-02T07:13:01.015482Z","items":40},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"a9be47142698"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"a9be47142698"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 4 good runs to go by, the limit is a loose one.","run_id":"a9be47142698"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"a9be47142698"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","run_id":"a9be47142698"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and no worse in the last 5 good runs.","run_id":"a9be47142698"}],"series":{"":{"fields.fields":{"good":"1*6","last":1798873981},"volume.items":{"good":"40*4","last":1798873981,"former":"100*4"},"volume.items3":{"good":"100*4 40","last":1798873981},"volume.quiet":{"good":"0*5","last":1798873981}},"price":{"null_share.missing":{"good":"0*5","last":1798873981}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"fresh":{"pools":3,"seen":70},"found_at":1798873981},"batches":{"lone":true},"gaps":{"good":"0*3 1 0","last":1798873981,"first":1798873980,"longest":1,"weekends":true},"good_at":[1798873980,1798873980,1798873980,1798873980,1798873981]}
\.


--
-- Data for Name: crawl_checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_checkpoints (source, at, memory) FROM stdin;
archive	1795460400000000	{"version":"15.4owsnmevxah1","run_settings":"3124ua962tyhp","summary":{"runs":500,"through":"2026-11-23T19:00:00Z","last":{"run_id":"archive-499","at":"2026-11-23T19:00:00Z","items":100},"last_ok":{"run_id":"archive-499","at":"2026-11-23T19:00:00Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-499"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-499"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: it usually has 100 items, and no worse in the last 30 good runs.","run_id":"archive-499"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-499"}],"series":{"":{"volume.items":{"good":"100*60","last":1795460400,"calendar":{"past":[{"from":1793734200,"to":1793737800,"span":3600,"worst":0}]},"days":{"means":"100*22","since":1795402800,"count":17}},"volume.items3":{"good":"100*30","last":1795460400},"volume.quiet":{"good":"3600*30","last":1795460400}}},"past":{"fresh":{"pools":3,"seen":70},"found_at":1795460400},"batches":{"lone":true},"gaps":{"good":"3600*30","last":1795460400,"first":1793664000,"longest":3600,"weekends":true},"good_at":[1795356000,1795359600,1795363200,1795366800,1795370400,1795374000,1795377600,1795381200,1795384800,1795388400,1795392000,1795395600,1795399200,1795402800,1795406400,1795410000,1795413600,1795417200,1795420800,1795424400,1795428000,1795431600,1795435200,1795438800,1795442400,1795446000,1795449600,1795453200,1795456800,1795460400]}
\.


--
-- Data for Name: crawl_heartbeats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_heartbeats (source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse, totals, stop) FROM stdin;
catalog	ef9bed07cb3a	listing		2027-01-02 07:13:00.404005+00	1798873980404005	1798873980414985	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
catalog	111a7633ba90	listing		2027-01-02 07:13:00.45513+00	1798873980440847	1798873980455017	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
catalog	420558b34e70	listing		2027-01-02 07:13:00.49678+00	1798873980496780	1798873980509010	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
catalog	a4c8b5518324	listing		2027-01-02 07:13:00.535206+00	1798873980535206	1798873980549001	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
live	live-1			2027-01-02 07:13:01.259618+00	0	1798873981258995	0	{"items":420,"errors":null,"http_429":null,"requests":null,"nulls":null,"statuses":{"200":430,"403":61}}	stopped by hand
\.


--
-- Data for Name: crawl_importing; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_importing (first_id, last_id) FROM stdin;
\.


--
-- Data for Name: crawl_judged; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_judged (run_id, source, at) FROM stdin;
0b0a257b2d8d	acked	1798873980598529
111a7633ba90	catalog	1798873980444665
1e86e580e4c6	whole	1798873980646230
245fa0eb0876	whole	1798873980665912
31289e81a107	acked	1798873980575330
3378d07f00a9	partly	1798873980696512
3f3e54b4e4fc	held	1798873980757191
420558b34e70	catalog	1798873980500803
50e3794f4a9e	proxy-b	1798873980744314
63a301117f87	early	1798873980627035
865c5d310701	partly	1798873980686087
8692c8b0b887	whole	1798873980655475
88e4ebd7c08a	waiting	1798873980768092
9b0188081ae3	partly	1798873980707908
9fe6654fc172	partly	1798873980719221
a3c2a07c517b	early	1798873980608335
a4c8b5518324	catalog	1798873980539521
archive-531	archive	1795575600000000
archive-532	archive	1795579200000000
archive-533	archive	1795582800000000
archive-534	archive	1795586400000000
archive-535	archive	1795590000000000
archive-536	archive	1795593600000000
archive-537	archive	1795597200000000
archive-538	archive	1795600800000000
archive-539	archive	1795604400000000
archive-540	archive	1795608000000000
archive-541	archive	1795611600000000
archive-542	archive	1795615200000000
archive-543	archive	1795618800000000
archive-544	archive	1795622400000000
archive-545	archive	1795626000000000
archive-546	archive	1795629600000000
archive-547	archive	1795633200000000
archive-548	archive	1795636800000000
archive-549	archive	1795640400000000
archive-550	archive	1795644000000000
archive-551	archive	1795647600000000
archive-552	archive	1795651200000000
archive-553	archive	1795654800000000
archive-554	archive	1795658400000000
archive-555	archive	1795662000000000
archive-556	archive	1795665600000000
archive-557	archive	1795669200000000
archive-558	archive	1795672800000000
archive-559	archive	1795676400000000
archive-kept	archive	1798873980380001
b638bd8416ef	acked	1798873980562817
bce21d5680fa	proxy-a	1798873980732628
c7bfd40135d4	acked	1798873980586875
cac471db4d66	whole	1798873980675494
ed36914d718c	early	1798873980617994
ef9bed07cb3a	catalog	1798873980407762
fc0282935cce	early	1798873980636124
0d85b7cf3b94	proxy-b	1798873980898221
0d9b3900ba28	proxy-a	1798873980865425
6110cffe093d	proxy-a	1798873980881881
b60b3947150d	proxy-b	1798873980916829
24d1165d3f26	held	1798873980982763
303c3227b9cd	whole	1798873981004862
a72070d19c21	partly	1798873981025748
a9be47142698	whole	1798873981015482
b810c46f92e9	acked	1798873980971714
df7e0559beb0	partly	1798873981037585
739d2b7f0e3c	proxy-a	1798873981145383
5ec93d0e50b5	waiting	1798873981176734
\.


--
-- Data for Name: crawl_meta; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_meta (name, value) FROM stdin;
leader	"39d4501a94d0"
last_pass	{"at":"2027-01-02T07:13:01.19792Z","number":7,"complete_at":"2027-01-02T07:13:01.167003Z","took_ns":8142574,"error":"1 message could not be delivered and will be tried again; channel webhook: HTTP 403","ping":"withheld"}
pruned_at	"2027-01-02T07:13:00.81768Z"
\.


--
-- Data for Name: crawl_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_outbox (id, event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, body, farewell) FROM stdin;
1	9086bf935080	webhook	proxy-a	0c4991cf0a25	1798873980928412	1798873980928412	sent with its incident	1		{"source":"proxy-a","events":[{"id":"9086bf935080","kind":"fired","alert":{"id":"0c4991cf0a25","source":"proxy-a","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"6110cffe093d","opened_at":"2027-01-02T07:13:00.881881Z","incident":{"id":"b10be693f613","cause":"proxy","shared":"a failing proxy","joined_at":"2027-01-02T07:13:00.928412Z"},"pass":2,"heard":["webhook"],"announced_at":"2027-01-02T07:13:00.928412Z","told_at":"2027-01-02T07:13:00.928412Z"}}],"part_of":"9086bf935080","incident_id":"b10be693f613"}	0
2	722cb5b67097	webhook	proxy-b	7ddbcfc19c79	1798873980928412	1798873980928412	sent with its incident	1		{"source":"proxy-b","events":[{"id":"722cb5b67097","kind":"fired","alert":{"id":"7ddbcfc19c79","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"b60b3947150d","opened_at":"2027-01-02T07:13:00.916829Z","incident":{"id":"b10be693f613","cause":"proxy","shared":"a failing proxy","joined_at":"2027-01-02T07:13:00.928412Z"},"pass":2,"heard":["webhook"],"announced_at":"2027-01-02T07:13:00.928412Z","told_at":"2027-01-02T07:13:00.928412Z"}}],"part_of":"722cb5b67097","incident_id":"b10be693f613"}	0
3	1fd787cb97d4	webhook	acked	89b54d32651d	1798873981052659	1798873981052659	sent	1		{"source":"acked","events":[{"id":"1fd787cb97d4","kind":"fired","alert":{"id":"89b54d32651d","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true}],"opened_run_id":"b810c46f92e9","opened_at":"2027-01-02T07:13:00.971714Z","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}}],"part_of":"1fd787cb97d4","remind_every":900000000000}	0
4	ca224484e616	webhook	partly	ba5389d53c1b	1798873981052659	1798873981052659	sent	1		{"source":"partly","events":[{"id":"ca224484e616","kind":"fired","alert":{"id":"ba5389d53c1b","source":"partly","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100). price missing in 20 of 40 items (50%); the limit is 15%.","title":"volume dropped; price is missing","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z","unclear":true},{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z"}],"opened_run_id":"df7e0559beb0","opened_at":"2027-01-02T07:13:01.037585Z","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}}],"part_of":"ca224484e616"}	0
5	f9ea46d6d150	webhook	whole	d274119f0541	1798873981052659	1798873981052659	sent	1		{"source":"whole","events":[{"id":"f9ea46d6d150","kind":"fired","alert":{"id":"d274119f0541","source":"whole","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true}],"opened_run_id":"a9be47142698","opened_at":"2027-01-02T07:13:01.015482Z","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}}],"part_of":"f9ea46d6d150"}	0
6	e550b09c53cc	webhook	acked	89b54d32651d	1798873981122405	1798873981122405	sent	1		{"source":"acked","events":[{"id":"e550b09c53cc","kind":"acknowledged","alert":{"id":"89b54d32651d","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true}],"opened_run_id":"b810c46f92e9","opened_at":"2027-01-02T07:13:00.971714Z","acked_at":"2027-01-02T07:13:01.077279Z","acked_by":"ana","ack_note":"site is down","acks":[{"by":"ana","note":"site is down","at":"2027-01-02T07:13:01.077279Z"}],"pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.052659Z"}}]}	0
7	5b6860419bf3	webhook	whole	d274119f0541	1798873981122405	1798873981122405	sent	1		{"source":"whole","events":[{"id":"5b6860419bf3","kind":"closed","alert":{"id":"d274119f0541","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"a9be47142698","since":"2027-01-02T07:13:01.004862Z","since_run_id":"303c3227b9cd","fired_at":"2027-01-02T07:13:01.015482Z","unclear":true,"closed_at":"2027-01-02T07:13:01.122405Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"a9be47142698","opened_at":"2027-01-02T07:13:01.015482Z","closed_at":"2027-01-02T07:13:01.122405Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.122405Z"}}],"part_of":"5b6860419bf3"}	0
8	41a535f281b9	webhook	proxy-a	0c4991cf0a25	1798873981159552	-1	held for the end of its incident	0		{"source":"proxy-a","events":[{"id":"41a535f281b9","kind":"closed","alert":{"id":"0c4991cf0a25","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"6110cffe093d","since":"2027-01-02T07:13:00.865425Z","since_run_id":"0d9b3900ba28","fired_at":"2027-01-02T07:13:00.881881Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","closed_at":"2027-01-02T07:13:01.145383Z","closed_by":"recovered","ending":"The latest run succeeded."}],"opened_run_id":"6110cffe093d","opened_at":"2027-01-02T07:13:00.881881Z","closed_at":"2027-01-02T07:13:01.145383Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"b10be693f613","cause":"proxy","shared":"a failing proxy","joined_at":"2027-01-02T07:13:00.928412Z"},"pass":2,"heard":["webhook"],"announced_at":"2027-01-02T07:13:00.928412Z","told_at":"2027-01-02T07:13:01.159552Z"}}],"part_of":"41a535f281b9","incident_id":"b10be693f613"}	0
9	36d3cc9b1c2c	webhook	waiting	9fac5baca15c	1798873981189786	0		1	HTTP 403	{"source":"waiting","events":[{"id":"36d3cc9b1c2c","kind":"fired","alert":{"id":"9fac5baca15c","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true}],"opened_run_id":"5ec93d0e50b5","opened_at":"2027-01-02T07:13:01.176734Z","pass":7,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.189786Z","told_at":"2027-01-02T07:13:01.189786Z"}}],"part_of":"36d3cc9b1c2c"}	0
10	d5c8e0ad8065	webhook	gone	220741851580	1798873981211613	0		0		{"source":"gone","events":[{"id":"d5c8e0ad8065","kind":"closed","alert":{"id":"220741851580","source":"gone","rule":"volume","field":"","state":"unknown","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"f6053bf63216","since":"2027-01-02T07:13:00.994487Z","since_run_id":"f6053bf63216","fired_at":"2027-01-02T07:13:00.994487Z","unclear":true,"findings":[{"rule":"volume","field":"","state":"unknown","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"f6053bf63216","since":"2027-01-02T07:13:00.994487Z","since_run_id":"f6053bf63216","fired_at":"2027-01-02T07:13:00.994487Z","unclear":true,"closed_at":"2027-01-02T07:13:01.211613Z","closed_by":"forgotten"}],"opened_run_id":"f6053bf63216","opened_at":"2027-01-02T07:13:00.994487Z","closed_at":"2027-01-02T07:13:01.211613Z","closed_by":"forgotten","pass":4,"heard":["webhook"],"announced_at":"2027-01-02T07:13:01.052659Z","told_at":"2027-01-02T07:13:01.211613Z"}}],"part_of":"d5c8e0ad8065"}	1
\.


--
-- Data for Name: crawl_phases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_phases (run_id, since, phase) FROM stdin;
ef9bed07cb3a	1798873980404005	listing
111a7633ba90	1798873980440847	listing
420558b34e70	1798873980496780	listing
a4c8b5518324	1798873980535206	listing
\.


--
-- Data for Name: crawl_pruned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_pruned (id, source, week_end, runs, body) FROM stdin;
1	archive	1793836800000000	48	\\x1f8b08000000000002ffdcd9c1aada4014c6f17d1f63d611f29d19a3c97374d55224e81443bdc64e26a550eebb17056fbb29fdbe45a11c10251317fa5f84f9cdf9f82394f51a86c7c7613a85218ce5789ebee54d1b9ab0cc6b39e65f8bf7a53a969a4f87b18621586bdd06d8b4f17ddb0e8fd787d084cfd3755ace7ff9d252c7ba2e6108f397d08492c765be86e1ba5e2e4dc8dfa77a38cea7fc5c38ad65acd37c3d2cf9f85c9b6a7e59c280b66d422e652ecbf3ceb9d6db2159ffbc2ef9eb9a97fa76fffefe7631bddce6fb3f0a432d6b7e6dc2ed321eef97a16d5b6c1eafdf7ef86bf3e7641093814906d7c94c4c664c32739d2c8ac922932cba4e96c4648949965c27db8ac9b64cb2adeb649d98ac639275ae93edc4643b26d9ce75b2bd986ccf24dbbb4ed68bc97a2659ef7b2b2b6effc16cffe17cfb2feeffc1ecffe17bff0f1100600000df008028003002806f014024001802c03701201a008c01e0db001011000601f08d00880a00a300f8560044068061007c3300a203c03800be1d60a2038c7180fd0307fc3fc5440518a300733e051015608c02ccb7024c5480310a30df0a30490189196a26ef434ddb8acdc03473fe3cebc466c63473fe3cdb89cd22d3ccf9f36c2f364b4c33dfa71ad68bcdb64c33dfa71ab1159b754c33dfa71a1162b31dd3ccf7a94634b1d99e69e6fb542346b159cf34f37daa114507807180f3e966141d00c601cea79b5174001807389f6e46d101601ce07cba194507807180f3e966141d00c601cea79b4974001807389f6e26d101601ce07cba994407807180f3e966121d00c601cea79b497480310e30df0e48a2038c7180f3f966121d608c039ccf3793e800631ce061bef9e9ddcf01000e912342b6390000
2	archive	1794441600000000	168	\\x1f8b08000000000002ffdcddcd6a63471884e17d2ee3ac65e8fafa5fd791554230c23ec1221ecb918e4220ccbd8763f0246491a9da1698192c7b31f32e1a9eae45fffcd772bdbf2dc78fbf1ecfcfcb71395d9f5ece7fac0f652c87e576b95f9fd67f3edd3fda4ed76d7d7e3c6dcb718914ed017848f5c7948e1f5f3f2d87e5d7f3dbf9f6f29d5fba6da7ed7e5b8ecbe5b7e5b05cd7d3edf2b61cdfeeafaf8765fdf3bc3d3e5d9ed7cf0f9eefd7d376bebc3dded6a7cfcfcedbfae5b61c91d26159afd7cbf5f6f993976d7b7f2c313fbfbfaebfdfd7dbf6ede7fb9fdfbe397f79bfecffa3e5b85defebd7c3f2fe7a7adabf5d524a78f8f8fad73ffcebe17f9a4db1199866b06e5693d82c9866e1dd0c62b3cc34cbdecd426c569866c5bb59169b55a659f56e56c4668d69d6bc9b55b159679a75ef664d6c369866c3bb59179b4da6d9f46e263a008c03e0ed802a3a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a008c03e0ed80263a20180784b7039ae880601c10de0ee8a203827140783ba08b0e08c601e1ed802e39a031fb6673df377b169b8169667e9e15b15930cdcccfb32a36cb4c33f3f3ac89cd0ad3ccfb5ea377b159659a79df6bf421366b4c33ef7b8d3ec5669d69e67daf3192d86c30cdbcef3506c4669369e67daf314407807180f9be394407807180f9be394407807180f9be394407807180f9be394407807180f9be394407807180f9be394407807180f9be394407807180f9be394507807180f9be394507807180f9be39450704e300f37d738a0e08c601e6fbe6141d108c03ccf7cd293a20180798ef9b53724067f6cdeebe6fce2e3603d3ccfc3c1b62b3609a999f67536c969966dee7195212a315265a318f06315a65a255f36821466b4cb4661e2d8bd13a13ad9b472b62b4c1441be6d1aa186d32d1a6793491036038603e7322891e00e301f39d134904011810980f9d48a208c088c07ce9044411801181f9d4098822002302f3ad131045004604e66327208a008c08ccd74e401401181198cf9d802802302230df3b015104c188c07cf0044411042302f3c5131045108c08cc274f401441302230df3c11920806337a0ef7d11301311a9868e6675a84182d9868e6675a64315a66a2b99f69458c569868e6b71c51c5689589667ecb114d8cd69868e6b71cd1c5689d89667ecb11438c369868e6b71c31c5689389667ecb914511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee994511801181fbee594411042302f7ddb38822084604eebb671145108c08dc77cf228a201811b8ef9e4512c16476cf69bf7b962a460313cdfd4c6b62b460a2b99f695d8c969968ee67da10a315269af92d87f602f16476cf69bf7b6a4f104f66f79cf6bba7f606f16476cf69bf7b6a8f104f66f79cf6bba7f60af16476cf69bf7b5651046044e0be7b5651046044e0be7b5651046044e0be7b5651046044e0be7b5651046044e0be7b5651046044e0be7b3651046044e0be7b3651046044e0be7b3651046044e0be7b3651046044e0be7b365104c188c07df76ca208821181fbeed94411042302f7ddb38922084604eebba7f4283112b17bfee7972ca34d311a9868e6679af42cf1de239868e6679af42ef1de2333d1cccf34e961e2bd4761a299df72482f13ef3d2a13cdfc96437a9a78efd19868e6b71cd2dbc47b8fce4433bfe5901e27de7b0c269af92d87f43af1de6332d1cc6f39ba2802302270df3dbb2802302270df3d872802302270df3d872802302270df3d872802302270df3d872802302270df3d872802302270df3d872802302270df3d872802302270df3d872802302270df3d8728826044e0be7b0e5104c188c07df79ca208821181fbee394511042302f7dd537aac1860764fd8ef9ed26bc57b0f30d1dccfb422460b269afb9956c5689989e67ea635315a61a299df72482f16ef3d2a13cdfc96437ab278efd19868e6b71cd29bc57b8fce44f3bee508e9cde2bdc760a20df36810a34d26da348f268a008c08cc77cf48a208c088c07cf78c248a008c08cc77cf48a208c088c07cf78c248a008c08cc77cf48a208c088c07cf78c248a008c08cc77cf48a208c088c07cf70c8822002302f3dd33208a008c08cc77cf802882604460be7b064411042302f3dd33208a20181198ef9e015104c188c061f7fce587bf0700d75467ad96ca0000
3	archive	1795046400000000	168	\\x1f8b08000000000002ffdcddbd6a644714c4f1dc8f71e311dc3aa7bb4fdf790e4736460cd2981dacd5c8f3610c66dfdd48a0b523bb2a2d10bb68b4c1aa82865fff83fef9afe5727f5df61f7f3d9e9e97fd72b83c7d39fd717c088c65b75ccff7cbd3f19f8fdf3fba1d2eb7e3f3e3e1b6ec9758633c000f881fd775fff1f5d3b25b7e3dbd9eae5ffee71f5d6f87dbfdbaec97f36fcb6eb91c0fd7f3ebb27fbdbfbcec96e39fa7dbe3d3f9f9f8f9c1f3fd72b89dceaf8fd7e3d3e767a7dbf1eb75d9635d77cbf172395fae9f3ff972bbbd3db6d83ebfbf1c7fbf1fafb7ef3f7ffff3fb37a7af6fe7f7df68d9df2ef7e3b7ddf2f672787aff7659d7150f1f5ffffa8f7fdbfdd768258e066634988f36c5d182192dcc47dbc4d192192dbd478b551cad31a335f3d1208ed699d1baf968218e3698d186f968298e56cc68653e5a13479bcc68d37cb42e8eb631a36de6a38922002302988b204411801101cc4510a208c08800e6220851046044007311a42802302280b9085214011811c05c04298a008c08602e8214450046043017418a22002302988b204511801101cc4590a208821141988b2045110423823017418a22084604612e821445108c08c25c044d124132dd33edbb6783381a98d1cccfb416e268c18c667ea6b514474b6634f733ad89a3356634f35b8ed6c5d13a339af92d471be2688319cdfc96a395385a31a399df72b4298e3699d1cc6f39da268eb631a399df727451046044e0de3dbb2802302270ef9e5d14011811b877cf2e8a008c08dcbb671745004604eeddb38b22002302f7eed945118011817bf7eca208c088c0bd7b7651046044e0de3dbb2802302270ef9e431441302270ef9e431441302270ef9e431441302270ef9e431441302270ef9e43124163ba67b3ef9ea38ba38119cdfd4c1be268c18ce67ea695385a32a3b99f69531cad31a399df728c4d1cad33a399df72d42a8e3698d1cc6f390ae268c58c667ecb51218e3699d1cc6f392ac5d1366634f35b8e1245004604eeddb344118011817bf72c51046044e0de3d4b14011811b877cf1245004604eeddb344118011817bf79ca208c088c0bd7b4e51046044e0de3da72802302270ef9e5314011811b877cf298a201811b877cf298a201811b877cf298a201811b877cf298a201811b877cf2989a033ddb3db77cfb989a38119cdfc4cdb5671b46046333fd33688a325339af999b685385a634633bfe5d8521cad33a399df726c4d1c6d30a399df726c5d1cad98d1cc6f39b6218e3699d1cc6f39b61247db98d1cc6f393651046044e0de3d375104604460de3d731545004604e6dd33575104604460de3d731545004604e6dd33575104604460de3d731545004604e6dd33575104604460de3d731545004604e6dd33575104604460de3d731545108c08ccbb67aea20882118179f74c8822084604e6dd33218a2018119877cf842482c174cfe1de3d13298e066634f733ad89a305339afb99d6c5d19219cdfd4c1be2688d19cdfc96437bb37830dd73b877cfd4de2c1e4cf71ceedd33b5378b07d33d877bf74cedcde2c174cfe1de3d537bb37830dd73b877cf0c5104604460de3d3344118011817bf70c51046044e0de3d4314011811b877cf1045004604eedd3344118011817bf70c51046044e0de3d4314011811b877cf1445004604eedd3345118011817bf74c5104c188c0bd7ba628826044e0de3d531441302270ef9e298a201811b8774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d9774fedcde262ba67d977cf268a008c08dcbb671345004604eeddb38922002302f7eed944118011817bf7eca208c088c0bd7b7651046044e0de3dbb2802302270ef9e5d14011811b877cf2e8a008c08dcbb671745004604eeddb38b22084604eeddb38b22084604eeddb38b22084604eeddb38b22084604eedd537bb37832dd73da774fedcde2c974cf69df3db5378b27d33da77df7d4de2c9e4cf79cf6dd537bb37832dd73da774fedcde2c974cf69df3db5378b27d33da77df7d4de2c9e4cf79cf6dd537bb37832dd73da774fedcde2c974cf69df3d4b14011811b877cf1245004604eeddb344118011817bf72c51046044e0de3d4b14011811b877cf1245004604eeddb344118011817bf72c51046044e0de3d4b14011811b877cf1245004604eedd738a22084604eedd738a22084604eedd738a22084604eedd738a220846040eddf3971ffe1e002cad117fcaca0000
4	archive	1795651200000000	147	\\x1f8b08000000000002ffdcddc16a234718c4f17b1e63ce324c7ddd5ff7b49e23a78460843dc1225ecb198d4220ecbb0719bc093964abae056617cb3eecfe0f0dbfae43fffcd7b4dddea6e3c75f8fe7e7e9389db6a797f31feb4359ea7498ae97dbf6b4fef3f1fda3fdb4edebf3e3699f8e53ccd11e80078c1fe7f9f8f1f5d374987e3dbf9daf2fdff9a5eb7eda6fd7e9385d7e9b0ed3b69eae97b7e9f8767b7d3d4ceb9fe7fdf1e9f2bc7e7ef07cdb4efbf9f2f6785d9f3e3f3befeb97eb74c43c1fa675db2edbf5f3272ffbfefe58637c7ebfadbfdfd6ebfeede7f73fbf7d73fef27eb9ff8fa6e3beddd6af87e9fdf5f474ff769ae7190f1f5ffffa877f3dfc5fb414a3818906f3684d8c164cb4308fd6c568858956cca32d62b4ca44abe6d186182d9968e91d6dcc62b4c6446be6d12046eb4cb46e1e2dc4680b136d318f56c468838936cca38922002302988b608822002302988b608822002302988b608822002302988b608822002302988b608822002302788ba0cea208c08800cd3c9a2802302240378f268a008c08b09847134500460418e6d1441104238298cda3892208460401f368a2088211418479345104c188208a793445043113bbe77f7ec932da10a38189667ea66116a30513cdfc4c03c4688589667ea621c468958956cda315315a32d1cc6f3950c5688d89667ecb8114a375269af92d079a186d61a299df72a08bd10613cdfc9603a208c088c07cf7ac1045004604e6bb670d5104604460be7bd61045004604e6bb670d5104604460be7bd61045004604eebb678822002302f7dd334411801181fbee19a208c088c07df70c51046044e0be7b8628826044e0be7b8628826044e0be7b165104c188c07df72ca208821181fbee59241180d93d61bf7b9622460313cdfd4cab62b460a2b99f6929462b4c34f733ad89d12a13cdfc96a374315a32d1cc6f39ca22466b4c34f35b8e32c4689d89667ecb516731dac24433bfe5a810a30d269af92d471545004604eebb671545004604eebb671545004604eebb671545004604eebb671545004604eebb671545004604eebb671545004604eebb671545004604eebb678a22002302f7dd334511801181fbee99a208821181fbee99a208821181fbee99a208821181fbee99a208821181fbee99920882d93dc37ef7cc2e460313cdfd4c5bc468c144733fd38618ad30d1cccfb4368bd12a13cdfc96a3418c964c34f35b8e1662b4c64433bfe568458cd69968e6b71cad8ad116269af92d474b31da60a299df723451046044e0be7b3651046044e0be7b3651046044e0be7b3651046044e0be7b7651046044e0be7b7651046044e0be7b7651046044e0be7b7651046044e0be7b7651046044e0be7b7651046044e0be7b765104c188c07df7eca208821181fbeed94511042302f7ddb38b22084604eebbe72289a030bb67b1df3d1788d1c044333fd39610a30513cdfc4c5b8a18ad30d1dccfb42a46ab4c34f35b0ee9cde27b8f64a299df72486f16df7b34269af92d87f466f1bd4767a299df72486f16df7b2c4c34f35b0ee9cde27b8fc14433bfe518a208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07df71ca208c088c07cf7cc591441302230df3d731645108c08cc77cf9c4511042302f3dd33675104c188c07cf74ce9cde2a8ccee59dd77cf94de2cbef70013cdfd4c6b62b460a2b99f695d8c569868ee67da2246ab4cb46a1e6d88d19289e67dcb91da9bc595d93dabfbee99da9bc595d93dabfbee99da9bc595d93dabfbee99da9bc595d93dabfbee991045004604e6bb67421401181198ef9e095104604460be7b264411801181f9ee991045004604e6bb67421401181198ef9e19a208c088c07cf7cc1045004604e6bb67862802302230df3d334411801181fbee19a208821181fbee19a208821181fbee19a208821181fbee19a208821181fbeea9bd599cccee99f6bba7f6667132bb67daef9eda9bc5c9ec9e69b17bfef2c3df03008c92db5e71b10000
\.


--
-- Data for Name: crawl_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_queue (id, run_id, source) FROM stdin;
69	f10b55cedded	early
70	live-1	live
\.


--
-- Data for Name: crawl_run_details; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_run_details (run_id, detail, is_excluded, is_accepted, presumed, output, accepted_findings, contents) FROM stdin;
archive-531	{"imported":true}	0	0	0			\N
archive-532	{"imported":true}	0	0	0			\N
archive-533	{"imported":true}	0	0	0			\N
archive-534	{"imported":true}	0	0	0			\N
archive-535	{"imported":true}	0	0	0			\N
archive-536	{"imported":true}	0	0	0			\N
archive-537	{"imported":true}	0	0	0			\N
archive-538	{"imported":true}	0	0	0			\N
archive-539	{"imported":true}	0	0	0			\N
archive-540	{"imported":true}	0	0	0			\N
archive-541	{"imported":true}	0	0	0			\N
archive-542	{"imported":true}	0	0	0			\N
archive-543	{"imported":true}	0	0	0			\N
archive-544	{"imported":true}	0	0	0			\N
archive-545	{"imported":true}	0	0	0			\N
archive-546	{"imported":true}	0	0	0			\N
archive-547	{"imported":true}	0	0	0			\N
archive-548	{"imported":true}	0	0	0			\N
archive-549	{"imported":true}	0	0	0			\N
archive-550	{"imported":true}	0	0	0			\N
archive-551	{"imported":true}	0	0	0			\N
archive-552	{"imported":true}	0	0	0			\N
archive-553	{"imported":true}	0	0	0			\N
archive-554	{"imported":true}	0	0	0			\N
archive-555	{"imported":true}	0	0	0			\N
archive-556	{"imported":true}	0	0	0			\N
archive-557	{"imported":true}	0	0	0			\N
archive-558	{"imported":true}	0	0	0			\N
archive-559	{"imported":true}	0	0	0			\N
ef9bed07cb3a	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":26906624,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","items_at":{"key":"."},"profiled":true,"work":["~89c","-c","~e44","~5f3","out.jl","~ea8","~f9e","--phase","~0fc","~092","event=stats","~646","~858","feed=out.jl","folder=001"]}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94954d731b371286effb3370eeb5fabbd173b39d2dd7268eec75e48d55964a458923891645d21cd296ade27f4f81a413c9c921b90c80414f7fbc781a735f16cbf9e564da97eebe7cea97c3643e2b1d4399acfadba1748a50c693ab7e5895aeb8e198c67acee30265d92ffad16a68dfcd2fbf190eabc9ec62d5569b9d8bd29583c58144817239e9a7e3a174efefcb6c74db97ae2c96938bbe40b999ccb61b65b6be3def97e514caa7d174dd0f7f76fb281bcbf3becf512d5086d5e87651ba32f4cbc9685a60ef6aef61b818b50ae9893aeb7e79763e5fefc2d213710aa027662ea75096a3d9d5568fdbc9ac7484506efbf164d4744928b7a3bbd2696ea00cd7a345bf1520f7150f93afbb17c3f5e472553a8272315fcf762a916c8525dd0db61bbc740a85a2740285ea6e95a533288ca50b284cbb814ba79b0d94fe6e74bb98eee2ac87f5687ad6c26ecfaf8956baa251369b0dfcaef37a397da8f2aabf5bfd4d8d23fa24199f231628d37e76b5badea6f647e907a3836fd5eff6b76f1f54ed3b095b6982dfe73f9b9fedcffc41fa3b60369bcd2994e19bedfbfb72d37f69e9b76a4ea15c8f86ebed0609564151048a10aa92049449d5cc0954a2264a2818ba490d5170a494702670d3ac9266105e435983205d5d2d228008a97a923b107ba6b0720512c974c9a840464a418a08644ae28aa640ceec69352b905bad1eac0a144e1c99614069c82d6e05ca6094ac5e8131d5d8bd4d49d93384089835d809538085082bb13ab0381957b100961466734e600da9941801dc0ac814adc041c96811061c86cc56a502577566c934e054aa246604826c2d635710e2a8eac908a2c44e35884182d5cc6a28483541451607c94a8e9cc9a0685525d202940939c8b1b6a96386879d42f97c3d6fddb85aaefbd61fd3f5ed6c0bc3ee3a68f4f4d3e9d0b89d3fffe9c5cdc5712cdebe1d6e6e9ed2e7971a2f3fbcfb4297cfdefee7e8e8f58f1fc73e8eabf207cbef0b4781a2de1e6d265a4e37b085e681e7f1a75f8ef34abfdebdf9547f7ef3f2ecc5cdd1791c7e9cbd7afb7f5bfc7778a93fe4d1f1cdcdf291e783c50135978d4fdf8ffb35b728db96db43baabe521a61ac1b58a36522ad50c014124b5aa0ee22a82ae0a12e944ca0c5255b456f3a6b4a7a522849a91561288eda9b229d4500b4d34a81956336a056a8e318c188854b512bb016962f5741520430d6dc11ba364952912c8dd591a2d4041d1d06f6d102692551ae59533d35d0d186b0a56a42db93585da67cc868c9898c0a21a6ca90a6c2e812e55811ddd1b650a1c9211c886c0a135481b6c5c2d133d834130c8a9b2040867aa2a0b81a82387a63288b133b524402cb956573190400944720649b49a121a2029e6e684d8184537744c504c0aa6d6484a1e9c61c6ff84d167fdd3f987374fd3e4f5759dfec83fc9e479f0bf0f7ffdf2cb0fe778f5fc334ea7476717878f4812f92b28bf5ef1bc5feabbcfbd9c7d3c1e0e8f67d39ffb5777af572f3ebc7b7531fbdfc5f9d3c98b678777df43c9b285ef74f3edba3cdbffbcdf97fb9316e4a47427cd104f0a9cec4a3869b7f2a6c07716f4d882fe6cc18f2d78534e37fffa6d000d0ea28c46080000
111a7633ba90	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":26841088,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","items_at":{"key":"."},"profiled":true,"work":["~89c","-c","~e44","~5f3","out.jl","~ea8","~f9e","--phase","~0fc","~092","event=stats","~646","~858","feed=out.jl","folder=001"]}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94955b735bc70dc7dffb31f619b570c7e2bcb94ea771e328b17c693d1647435147122ddec2433a9235fcee9d25a54676f290bc706f3800fed81f96f765b55e5e4e677de9eecbe77e3d4c978bd23194e9a69f0fa553847231bdea874de9cac4323d94cd0b9475bfeac79ba17db7bc7c341c36d3c564d356bb838bd295a3d591b40f2ea7fdec6228ddc7fbb218cffbd295d57a3ae90b949be9627f5016dbf979bf2e23289fc7b36d3ffcdeedd36c2e2782138df37181326cc6f355e9cad0afa7e3598107570f1e86c9b829a4671a410fcbb3f3e5f610969e4945067a665e7904653d5e5cedeb319f2e4a470465de5f4cc78bd20942998f6f4b674ddf703d5ef5fb02e483e261fae5b0315c4f2f37a5232893e57671a812c97e83745f5fb2c3e0a5532814a51328540fab2c9d41612c5d40613a0c5c3adbeda0f4b7e3f96a7688b31db6e3d9590bbbbfbf56b4d2158db2dbede0ff75deae674fabbce96f377fb2c6117d925c9c231628b37e71b5b9dea7f69bf4a3f1d1a3fac3f97ef7896a2f1de1419ae0b7f92f96670f77fe24fd0330bbdd6e046578b4fd785f6efabb967e533382723d1eaef70724580545112842a84a12502655332750899a28a160e8263544c19152c299c04db34a9a41780d650d827475b5880022a4ea49ee40ec99c2ca154824d325a30219290529229029892b9a0239b3a7d5ac406eb57ab02a503871648601a521b7b815288351b27a05c65463f7362565cf102260d660274c011622acc4eac0e2645cc502585298cd398135a4526204701390295a818392d1220c380c99ad4a05aeeacc9269c0a95449cc0804d95ac6ae20c451d5931144899d6a108304ab99d550906a828a2c0e92951c399341d1aa4aa40528137290636d53c70c0f1b41f9f57ad9ba71b3def6ad3f66dbf9620fc3e13968f4f4b3d950baf2cbf4399fe88bf7767bf7e37afa3ddf8edf8f731df3373fc9dd843e9ddd4cee5ebdc09793f21bcb1f0bd70245a3fdb4995819ed600fcd13cf179fdf7cc82bfd727bf2b9fe78f2eaec5f376fcfe3f897c54fefdedbeae5f04abfcbb71f6e6ed65f793e5a1d51f3fbf8a0b5f161cd5a4687967b80f4a0e529a61ac1b58a36522ad50c014124b5aa0ee22a82ae0a12e944ca0c5255b456f356694f4b45083523ad2410fb5b6553a8a1169a685033ac66d40ad41c63183110a96a257603d2c4eae92a40861ada823746c92a532490bbb3345a8082a2a1dfda204c24ab34ca2b67a6bb1a30861b9ab302634dc18ab487b8a650f3c06cc88889092caac196aac0e612e85215d8d1bd01a7c0a135481b6c5c2d133d834130c8a9b2040867aa2a0b81a82387a63288b133b5c820965cabab1848a004223983245a4d090d90147373426c8ca21b3a26282605536b24250fce30e3bfc2e83ffae7cb4f27cfd3e4e7eb3afb37ff20d317df07fffdf83f77df9de3d58b5f71367b7b3639fe8a24913f82f2bfeb58bebdfbe75a5fd6f727d75fdedcbcfb74357b7dfcf387d73f506c3fbc967a37eb8fdfc9b75032efe11bed1e9fcbb3873fef8fe5feb405392ddd6933c4d302a70709a7a523da15f8c682beb6e0df5bf0d716b22ba3dddffe37003cbdcf8646080000
420558b34e70	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":26972160,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","items_at":{"key":"."},"profiled":true,"work":["~89c","-c","~e44","~5f3","out.jl","~ea8","~f9e","--phase","~0fc","~092","event=stats","~646","~858","feed=out.jl","folder=001"]}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94955b77134712c7dff763f4732d74ddabe62dc026408821ac139683757c647b6c6bad5b349263f0d177cf69492426e4217999ee9eaea9cbbf7fd5735f96abc5e564da97eebedcf6ab61b298978ea04cd6fd6c289d54281793ab7e5897aef43da9ba8ec90a9455bfecc7eba17db7b8fc6c38ac27f3f3755b6df72e4a571e2f1f63142897937e7a3194eec37d998f677de9ca723539ef0b949bc97cb751e69bd959bf2a2328b7e3e9a61fbe76fb209b0c161409ae05cab01ecf96a52b43bf9a8ca7050eae0e1e86f371ab101f49a21c96a7678bcd3e2c3ee2f4047ca49e3182b21acfaf767acc26f3d2214199f51793f1bc748c5066e3bbd2296ea10cd7e365bf13200f150f934ffb17c3f5e4725d3a8472bed8ccf72aa1ec8445dd0f563a81825e3a8682b15f65e9140ad5d23914c2fd40a5b3ed164a7f379e2da7fb009b61339e9eb678bb836b6a95ae702ddbed167e1778b39a3e9477dddfadffa6b8ee7d225f9cd526eeb49f5fadaf77a9fd51f3e3f1e3cf65eff7776f1f946ba5c3ba2f8deb9ff39f2f4e0f87fd20fd3d29dbed760465f86cfbe1bedcf41f5bfaad9a1194ebf170bddb40aec195a502ba330627026662a81a82b047567601ada61cce025631d98d104c25835315dcc285c411d2c444dd1d102b86259a0192653209052073a6717a002a0a3a4aad802ac8265505d0882c3532004d23cc4904d00dc9335d01532bb5b801984e95332c806a8a92599ba290a53322108993614d0662c41a4862406ca814ac0ec4c9446a9440e21c98d51da81590c912408e4955dd15c8b512697000851811672a500a06b22a0257d296b1093092875852051624c37024602751d570010ee52a95d88033d02a651248d510f6540721ace46835dad46abab98ea0fc7abd686db85e6dfad618d3cd6cbe83617f0f347afae974285df9dfd99bd7afdf7dffed275fbea65fa63fc48ff6e6788aeff8e872a5fcf2c973b9d5f5d5cfb3f207cb1f0a658122d11e6dc656465bd841f3c0f3c5ed7fdfe7957cba7b7b1b3fbc7d75faddcdf1991ffd327ffdd3cfba7c31bc926779fcfee666f585e7c6a5176823db613cac49ca68df720748f7b53cc454dc2982a5911218e90c5c2b8a8618b009733511604f431422e0109608b5a6b4a5a6547051450964f0dda9920a848bba645588748df408c0e6b8ba2201a288049229a0640d4b1306d42a2e2d7863143508dbdd6766c48d1640476fe8b7367065cee0467950669a89025537ad6a244035926b54dc411cc9d83c1069a55ab32610ed12af5a8158c4495304488dbd1a870059356bec09904b384ae38e4233aba5137075340c6207a64c11214660b14a2e2904ac64842d09604d8a306105ceaa91ece2c0c96a6a586b63b49a56ab0952139db03592a039a5abd23f61f449ffcde2ff6fbf49e537d7317d49dff3e4e973a77fc7d1bb8fcfceead5d35febf4f8f4fce80b9298ff0acad3c95b9e7d773cfbf8449ebf7cf6e2dd8fafbe5d2f9e5ede4decf8fde5fbb09fa6ff79313d7af91594843bf846dbcfd7e5e9e1affda1dc9fb42027a53b6986f5a4c0c9be8493d2216d0bfcc902bfb4e0af2de84b0bd996d1f65fbf0d004c19dafc3f080000
a4c8b5518324	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":26841088,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","items_at":{"key":"."},"profiled":true,"work":["~89c","-c","~e44","~5f3","out.jl","~ea8","~f9e","--phase","~0fc","~092","event=stats","~646","~858","feed=out.jl","folder=001"]}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94954b731b470ec7effb3170c6da8d77636e4994c49bb59d2d45512a6bb15423692471c587cc216dd92a7ef7ad26e9447672484efdc200f8a37f987e84fbd5f27a3a1ba07b8477c36a9c2e17d031c2743dcc47e8b4205c4d6f86710d1d64f51a36d4e11a1056c3fdd0afc7f6ddf2fa93e1b89e2e2ed76db5ddbb800e9edf3f270284ebe930bb1aa17bf3088b7e3e4007f7abe9e5000877d3c5ee00169bf9c5b08209c2bb7eb619c63fba7d928d6b192e937a094018d7fdfc1e3a1887d5b49f011e5c1d3c8c977d5348cfac181d96e717cbcd3e2c3d5332a4679644138455bfb8d995633e5d404782301faea6fd023a618479ff009df11661bcedef879dfe3c081ea71ff71be3edf47a0d1d215c2e378b7d9148771b64bbf29243a70814d00902d5fd2aa133042ed00502d37e60e862bb45181efaf9fd6c1f60336efad9798bb7bbb7562ce88015b6db2dfe56dfcd6af6b4baebe161fd176b1b3124c9d5452980301b1637ebdb5d6abf6b7ede3fff247b7fbedb7d22d7a1a3b29726e5cbfc17cbf3c35d3f497f0fca76bb9d208c9f6cdf3cc2ddf0a1a5dfd44c106efbf176774052aa14d18214215425092993aa9913aa44cd22a168c54d6a88a2174a09674237cd2a6986e135943508d3d5d52202890a554f724762cf1456ae4822992e1915c94829484b413225712da648ceec69352b925bad1eac8a144e1c99614869855bdc8a94c1455a4321975463f7362565cf102264d660a792822c44a512ab238b9371150b64496136e744d6904a5922909b804cd18a1c945c2cc290c30ab355a9c8559d59320d39952a8919a114b696b12b0a7154f5e482a2c44e35885182d5cc6a284a35295a581c252b79e14c462d5655222d50990a0779a96dea25c3c32608ef6f97ad0bd7abcdd01a63b6992f7630ec7f038d9e61361ba18387b7757af9fec7f5e5abe3faf2e8dbd16a267dfbdddddde977c7c7c3ed6cea3ffdfcf0ead509fccef21b9002089a80606d2601932deea079e2f9eadd4fbfe68d7e7c387e575f1dbf3cfffeeee4225ebf5dfcf8f3a9ddff6b7ca94779f2ebddddea33cf8dcb006ca3f8613cac5961b26fb903a47b2d4f31d508ae55b49152a966084a29a456d5515c458aaba2443a9132a35415add5bc55dad3520b5abb46adac186a465a493076f7cba658432d348b61cdb09a512b520b51c2889148552bb11b9266a99eae826445435b1a8d56b2ca1489e4ee2c8d1ba4a0684dd01aa27266baab2197702be6acc8a5a6945a68c7704da1f619b3152e254b22f32edb62055954832d5591cd258a4b55642fee0d3d450ead41dab0e36a99c53318a50439559640e14c55652114f5c2a1a98c62ec4c2d09144baed5550c258bd594d040493137a7521aa2c5ad7849d492144cad8f943c38c38cff0ea25f0f5f2dff77fcd50f69f29fdb3afb81ff2ddfbc08fe677dfdcb87a38b72f3cdfb323b39bf7cfd39a2f2674cf28bafafefd68bb7cb9bcdc9f7c7472fe2e5d12ffdcda9fff7f4b40ee5f5473efe70d45f5fccbe6492cb8ebdc9f6d3dff2fcf066bf81c7b316e40cbab36658ce00cff612ceda83b605fcc2823eb7d03f5af0e716b685c9f61fff1f00e5cb26853d080000
b638bd8416ef	{"nulls":{"price":0}}	0	0	0			\N
31289e81a107	{"nulls":{"price":0}}	0	0	0			\N
c7bfd40135d4	{"nulls":{"price":0}}	0	0	0			\N
0b0a257b2d8d	{"nulls":{"price":0}}	0	0	0			\N
a3c2a07c517b	{"nulls":{"price":0}}	0	0	0			\N
ed36914d718c	{"nulls":{"price":0}}	0	0	0			\N
63a301117f87	{"nulls":{"price":0}}	0	0	0			\N
fc0282935cce	{"nulls":{"price":0}}	0	0	0			\N
1e86e580e4c6	{"nulls":{"price":0}}	0	0	0			\N
8692c8b0b887	{"nulls":{"price":0}}	0	0	0			\N
245fa0eb0876	{"nulls":{"price":0}}	0	0	0			\N
cac471db4d66	{"nulls":{"price":0}}	0	0	0			\N
865c5d310701	{"nulls":{"price":0}}	0	0	0			\N
3378d07f00a9	{"nulls":{"price":0}}	0	0	0			\N
9b0188081ae3	{"nulls":{"price":0}}	0	0	0			\N
9fe6654fc172	{"nulls":{"price":0}}	0	0	0			\N
0d9b3900ba28	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":26521600,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true},"work":["~89c","-c","~77a","~cdb","~1f4","~e59","1","folder=001"]}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
6110cffe093d	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":26775552,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true},"work":["~89c","-c","~77a","~cdb","~1f4","~e59","1","folder=001"]}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
0d85b7cf3b94	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":26775552,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true},"work":["~89c","-c","~77a","~cdb","~1f4","~e59","1","folder=001"]}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
b60b3947150d	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":26644480,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true},"work":["~89c","-c","~77a","~cdb","~1f4","~e59","1","folder=001"]}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
303c3227b9cd	{"nulls":{"price":0}}	0	0	0			\N
a9be47142698	{"nulls":{"price":0}}	0	1	0			\N
a72070d19c21	{"nulls":{"price":20}}	0	0	0			\N
df7e0559beb0	{"nulls":{"price":20}}	0	0	0		[{"rule":"volume","field":""}]	\N
\.


--
-- Data for Name: crawl_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_runs (run_id, source, started_at, finished_at, status, items, errors, http_429) FROM stdin;
archive-531	archive	2026-11-25 03:00:00+00	2026-11-25 03:00:00+00	ok	100	\N	\N
archive-532	archive	2026-11-25 04:00:00+00	2026-11-25 04:00:00+00	ok	100	\N	\N
archive-533	archive	2026-11-25 05:00:00+00	2026-11-25 05:00:00+00	ok	100	\N	\N
archive-534	archive	2026-11-25 06:00:00+00	2026-11-25 06:00:00+00	ok	100	\N	\N
archive-535	archive	2026-11-25 07:00:00+00	2026-11-25 07:00:00+00	ok	100	\N	\N
archive-536	archive	2026-11-25 08:00:00+00	2026-11-25 08:00:00+00	ok	100	\N	\N
archive-537	archive	2026-11-25 09:00:00+00	2026-11-25 09:00:00+00	ok	100	\N	\N
archive-538	archive	2026-11-25 10:00:00+00	2026-11-25 10:00:00+00	ok	100	\N	\N
archive-539	archive	2026-11-25 11:00:00+00	2026-11-25 11:00:00+00	ok	100	\N	\N
archive-540	archive	2026-11-25 12:00:00+00	2026-11-25 12:00:00+00	ok	100	\N	\N
archive-541	archive	2026-11-25 13:00:00+00	2026-11-25 13:00:00+00	ok	100	\N	\N
archive-542	archive	2026-11-25 14:00:00+00	2026-11-25 14:00:00+00	ok	100	\N	\N
archive-543	archive	2026-11-25 15:00:00+00	2026-11-25 15:00:00+00	ok	100	\N	\N
archive-544	archive	2026-11-25 16:00:00+00	2026-11-25 16:00:00+00	ok	100	\N	\N
archive-545	archive	2026-11-25 17:00:00+00	2026-11-25 17:00:00+00	ok	100	\N	\N
archive-546	archive	2026-11-25 18:00:00+00	2026-11-25 18:00:00+00	ok	100	\N	\N
archive-547	archive	2026-11-25 19:00:00+00	2026-11-25 19:00:00+00	ok	100	\N	\N
archive-548	archive	2026-11-25 20:00:00+00	2026-11-25 20:00:00+00	ok	100	\N	\N
archive-549	archive	2026-11-25 21:00:00+00	2026-11-25 21:00:00+00	ok	100	\N	\N
archive-550	archive	2026-11-25 22:00:00+00	2026-11-25 22:00:00+00	ok	100	\N	\N
archive-551	archive	2026-11-25 23:00:00+00	2026-11-25 23:00:00+00	ok	100	\N	\N
archive-552	archive	2026-11-26 00:00:00+00	2026-11-26 00:00:00+00	ok	100	\N	\N
archive-553	archive	2026-11-26 01:00:00+00	2026-11-26 01:00:00+00	ok	100	\N	\N
archive-554	archive	2026-11-26 02:00:00+00	2026-11-26 02:00:00+00	ok	100	\N	\N
archive-555	archive	2026-11-26 03:00:00+00	2026-11-26 03:00:00+00	ok	100	\N	\N
archive-556	archive	2026-11-26 04:00:00+00	2026-11-26 04:00:00+00	ok	100	\N	\N
archive-557	archive	2026-11-26 05:00:00+00	2026-11-26 05:00:00+00	ok	100	\N	\N
archive-558	archive	2026-11-26 06:00:00+00	2026-11-26 06:00:00+00	ok	100	\N	\N
archive-559	archive	2026-11-26 07:00:00+00	2026-11-26 07:00:00+00	ok	100	\N	\N
archive-kept	archive	2027-01-02 07:13:00.380001+00	2027-01-02 07:13:00.380001+00	ok	100	\N	\N
ef9bed07cb3a	catalog	2027-01-02 07:13:00.392004+00	2027-01-02 07:13:00.407762+00	ok	40	0	0
111a7633ba90	catalog	2027-01-02 07:13:00.431497+00	2027-01-02 07:13:00.444665+00	ok	40	0	0
420558b34e70	catalog	2027-01-02 07:13:00.4853+00	2027-01-02 07:13:00.500803+00	ok	40	0	0
a4c8b5518324	catalog	2027-01-02 07:13:00.525654+00	2027-01-02 07:13:00.539521+00	ok	40	0	0
b638bd8416ef	acked	2027-01-02 07:13:00.562817+00	2027-01-02 07:13:00.562817+00	ok	100	\N	\N
31289e81a107	acked	2027-01-02 07:13:00.57533+00	2027-01-02 07:13:00.57533+00	ok	100	\N	\N
c7bfd40135d4	acked	2027-01-02 07:13:00.586875+00	2027-01-02 07:13:00.586875+00	ok	100	\N	\N
0b0a257b2d8d	acked	2027-01-02 07:13:00.598529+00	2027-01-02 07:13:00.598529+00	ok	100	\N	\N
a3c2a07c517b	early	2027-01-02 07:13:00.608335+00	2027-01-02 07:13:00.608335+00	ok	100	\N	\N
ed36914d718c	early	2027-01-02 07:13:00.617994+00	2027-01-02 07:13:00.617994+00	ok	100	\N	\N
63a301117f87	early	2027-01-02 07:13:00.627035+00	2027-01-02 07:13:00.627035+00	ok	100	\N	\N
fc0282935cce	early	2027-01-02 07:13:00.636124+00	2027-01-02 07:13:00.636124+00	ok	100	\N	\N
1e86e580e4c6	whole	2027-01-02 07:13:00.64623+00	2027-01-02 07:13:00.64623+00	ok	100	\N	\N
8692c8b0b887	whole	2027-01-02 07:13:00.655475+00	2027-01-02 07:13:00.655475+00	ok	100	\N	\N
245fa0eb0876	whole	2027-01-02 07:13:00.665912+00	2027-01-02 07:13:00.665912+00	ok	100	\N	\N
cac471db4d66	whole	2027-01-02 07:13:00.675494+00	2027-01-02 07:13:00.675494+00	ok	100	\N	\N
865c5d310701	partly	2027-01-02 07:13:00.686087+00	2027-01-02 07:13:00.686087+00	ok	100	\N	\N
3378d07f00a9	partly	2027-01-02 07:13:00.696512+00	2027-01-02 07:13:00.696512+00	ok	100	\N	\N
9b0188081ae3	partly	2027-01-02 07:13:00.707908+00	2027-01-02 07:13:00.707908+00	ok	100	\N	\N
9fe6654fc172	partly	2027-01-02 07:13:00.719221+00	2027-01-02 07:13:00.719221+00	ok	100	\N	\N
bce21d5680fa	proxy-a	2027-01-02 07:13:00.732628+00	2027-01-02 07:13:00.732628+00	ok	100	\N	\N
50e3794f4a9e	proxy-b	2027-01-02 07:13:00.744314+00	2027-01-02 07:13:00.744314+00	ok	100	\N	\N
3f3e54b4e4fc	held	2027-01-02 07:13:00.757191+00	2027-01-02 07:13:00.757191+00	ok	100	\N	\N
88e4ebd7c08a	waiting	2027-01-02 07:13:00.768092+00	2027-01-02 07:13:00.768092+00	ok	100	\N	\N
0d9b3900ba28	proxy-a	2027-01-02 07:13:00.86099+00	2027-01-02 07:13:00.865425+00	failed	\N	\N	\N
6110cffe093d	proxy-a	2027-01-02 07:13:00.87773+00	2027-01-02 07:13:00.881881+00	failed	\N	\N	\N
0d85b7cf3b94	proxy-b	2027-01-02 07:13:00.894148+00	2027-01-02 07:13:00.898221+00	failed	\N	\N	\N
b60b3947150d	proxy-b	2027-01-02 07:13:00.91277+00	2027-01-02 07:13:00.916829+00	failed	\N	\N	\N
b810c46f92e9	acked	2027-01-02 07:13:00.971714+00	2027-01-02 07:13:00.971714+00	ok	0	\N	\N
24d1165d3f26	held	2027-01-02 07:13:00.982763+00	2027-01-02 07:13:00.982763+00	ok	0	\N	\N
303c3227b9cd	whole	2027-01-02 07:13:01.004862+00	2027-01-02 07:13:01.004862+00	ok	40	\N	\N
a9be47142698	whole	2027-01-02 07:13:01.015482+00	2027-01-02 07:13:01.015482+00	ok	40	\N	\N
a72070d19c21	partly	2027-01-02 07:13:01.025748+00	2027-01-02 07:13:01.025748+00	ok	40	\N	\N
df7e0559beb0	partly	2027-01-02 07:13:01.037585+00	2027-01-02 07:13:01.037585+00	ok	40	\N	\N
739d2b7f0e3c	proxy-a	2027-01-02 07:13:01.145383+00	2027-01-02 07:13:01.145383+00	ok	100	\N	\N
5ec93d0e50b5	waiting	2027-01-02 07:13:01.176734+00	2027-01-02 07:13:01.176734+00	ok	0	\N	\N
f10b55cedded	early	2027-01-02 07:13:01.223344+00	2027-01-02 07:13:01.223344+00	ok	0	\N	\N
live-1	live	2027-01-02 07:13:01.255543+00	\N	running	\N	\N	\N
\.


--
-- Data for Name: crawl_schedulers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_schedulers (name, beat_at, sources) FROM stdin;
\.


--
-- Data for Name: crawl_schema; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_schema (version) FROM stdin;
3
\.


--
-- Data for Name: crawl_silences; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_silences (id, pattern, reason, starts_at, ends_at) FROM stdin;
9735ffa9d368	held	example	1798873980961116	4952473980961116
\.


--
-- Data for Name: crawl_slots; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_slots (source, slot, holder) FROM stdin;
\.


--
-- Data for Name: crawl_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_sources (source, state) FROM stdin;
acked	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":5,"through":"2027-01-02T07:13:00.971714Z","last":{"run_id":"b810c46f92e9","at":"2027-01-02T07:13:00.971714Z","items":0},"last_ok":{"run_id":"b810c46f92e9","at":"2027-01-02T07:13:00.971714Z","items":0},"last_good":{"run_id":"0b0a257b2d8d","at":"2027-01-02T07:13:00.598529Z","items":100},"usual_items":100,"trend":[100,100,100,100,0],"keep_from":"2027-01-02T07:13:00Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"b810c46f92e9","since":"2027-01-02T07:13:00.971714Z","since_run_id":"b810c46f92e9","fired_at":"2027-01-02T07:13:00.971714Z","unclear":true}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"b810c46f92e9"}],"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"error_rate","unknown":true},{"rule":"fields","value":1}],"onset":{"run_id":"b810c46f92e9","pass":4}}
archive	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":561,"through":"2027-01-02T07:13:00.380001Z","last":{"run_id":"archive-kept","at":"2027-01-02T07:13:00.380001Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2027-01-02T07:13:00.380001Z","items":100},"usual_items":100,"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100],"keep_from":"2026-11-25T03:00:00Z","rhythm":{"usual":3600000000000,"long":3600000000000,"limit":6300000000000},"habits":{"blocked_limit":0.9},"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"volume","value":100},{"rule":"error_rate","unknown":true}]}
catalog	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"through":"2027-01-02T07:13:00.539521Z","last":{"run_id":"a4c8b5518324","at":"2027-01-02T07:13:00.539521Z","took":13867000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"a4c8b5518324","at":"2027-01-02T07:13:00.539521Z","took":13867000,"items":40,"http_429":0,"host":"scraper-host"},"usual_items":40,"trend":[40,40,40,40],"keep_from":"2027-01-02T07:13:00Z","usual_duration":14685000,"habits":{"mix":{"moved":0.02381},"mix_known":true,"blocked_limit":0.05,"first_item":1000000000},"readings":[{"rule":"failed"},{"rule":"http_429","value":0},{"rule":"blocked","value":0},{"rule":"duplicates","value":0},{"rule":"volume","value":40},{"rule":"error_rate","value":0},{"rule":"fields","value":2},{"rule":"frozen","value":0},{"rule":"duration","value":0.013867},{"rule":"memory"},{"rule":"turnover","value":0}]}
early	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":4,"through":"2027-01-02T07:13:00.636124Z","last":{"run_id":"fc0282935cce","at":"2027-01-02T07:13:00.636124Z","items":100},"last_ok":{"run_id":"fc0282935cce","at":"2027-01-02T07:13:00.636124Z","items":100},"usual_items":100,"trend":[100,100,100,100],"keep_from":"2027-01-02T07:13:00Z","habits":{"blocked_limit":0.9},"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"volume","value":100},{"rule":"error_rate","unknown":true},{"rule":"fields","value":1}]}
held	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"through":"2027-01-02T07:13:00.982763Z","last":{"run_id":"24d1165d3f26","at":"2027-01-02T07:13:00.982763Z","items":0},"last_ok":{"run_id":"24d1165d3f26","at":"2027-01-02T07:13:00.982763Z","items":0},"last_good":{"run_id":"3f3e54b4e4fc","at":"2027-01-02T07:13:00.757191Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2027-01-02T07:13:00Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"24d1165d3f26","since":"2027-01-02T07:13:00.982763Z","since_run_id":"24d1165d3f26","fired_at":"2027-01-02T07:13:00.982763Z","unclear":true}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"24d1165d3f26"}],"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"error_rate","unknown":true}],"onset":{"run_id":"24d1165d3f26","pass":4}}
partly	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"through":"2027-01-02T07:13:01.037585Z","last":{"run_id":"df7e0559beb0","at":"2027-01-02T07:13:01.037585Z","items":40},"last_ok":{"run_id":"df7e0559beb0","at":"2027-01-02T07:13:01.037585Z","items":40},"last_good":{"run_id":"9fe6654fc172","at":"2027-01-02T07:13:00.719221Z","items":100},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2027-01-02T07:13:00Z","trouble":[{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and no worse in the last 4 good runs.","advice":"See the change with crawl-checker diff. If it is real, run crawl-checker accept.","run_id":"df7e0559beb0","since":"2027-01-02T07:13:01.025748Z","since_run_id":"a72070d19c21","fired_at":"2027-01-02T07:13:01.037585Z"}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"null_share","field":"price","run_id":"df7e0559beb0"}],"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"volume","value":40},{"rule":"error_rate","unknown":true},{"rule":"fields","unknown":true}],"onset":{"run_id":"a72070d19c21","pass":4}}
proxy-a	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"through":"2027-01-02T07:13:01.145383Z","last":{"run_id":"739d2b7f0e3c","at":"2027-01-02T07:13:01.145383Z","items":100},"last_ok":{"run_id":"739d2b7f0e3c","at":"2027-01-02T07:13:01.145383Z","items":100},"usual_items":100,"trend":[100,100],"keep_from":"2027-01-02T07:13:00Z","habits":{"blocked_limit":0.9},"crashes":["2027-01-02T07:13:00.86099Z","2027-01-02T07:13:00.87773Z"],"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"volume","value":100},{"rule":"error_rate","unknown":true}],"onset":{"run_id":"","pass":6}}
proxy-b	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":3,"through":"2027-01-02T07:13:00.916829Z","last":{"run_id":"b60b3947150d","at":"2027-01-02T07:13:00.916829Z","took":4059000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"50e3794f4a9e","at":"2027-01-02T07:13:00.744314Z","items":100},"usual_items":100,"trend":[100],"keep_from":"2027-01-02T07:13:00Z","trouble":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"b60b3947150d","since":"2027-01-02T07:13:00.898221Z","since_run_id":"0d85b7cf3b94","fired_at":"2027-01-02T07:13:00.916829Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"habits":{"blocked_limit":0.9},"crashes":["2027-01-02T07:13:00.894148Z","2027-01-02T07:13:00.91277Z"],"readings":[{"rule":"http_429","unknown":true},{"rule":"volume","value":100},{"rule":"error_rate","unknown":true}],"onset":{"run_id":"0d85b7cf3b94","pass":2}}
waiting	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"through":"2027-01-02T07:13:01.176734Z","last":{"run_id":"5ec93d0e50b5","at":"2027-01-02T07:13:01.176734Z","items":0},"last_ok":{"run_id":"5ec93d0e50b5","at":"2027-01-02T07:13:01.176734Z","items":0},"last_good":{"run_id":"88e4ebd7c08a","at":"2027-01-02T07:13:00.768092Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2027-01-02T07:13:00Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Read the run with crawl-checker show.","run_id":"5ec93d0e50b5","since":"2027-01-02T07:13:01.176734Z","since_run_id":"5ec93d0e50b5","fired_at":"2027-01-02T07:13:01.176734Z","unclear":true}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"5ec93d0e50b5"}],"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"error_rate","unknown":true}],"onset":{"run_id":"5ec93d0e50b5","pass":7}}
whole	{"version":"15.4owsnmevxah1","first_seen":"2027-01-02T07:13:00.796123Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"through":"2027-01-02T07:13:01.015482Z","last":{"run_id":"a9be47142698","at":"2027-01-02T07:13:01.015482Z","items":40},"last_ok":{"run_id":"a9be47142698","at":"2027-01-02T07:13:01.015482Z","items":40},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2027-01-02T07:13:00Z","habits":{"blocked_limit":0.9},"readings":[{"rule":"failed"},{"rule":"http_429","unknown":true},{"rule":"volume","value":40},{"rule":"error_rate","unknown":true},{"rule":"fields","value":1}],"onset":{"run_id":"","pass":5}}
\.


--
-- Data for Name: crawl_threads; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_threads (alert_id, channel, ref) FROM stdin;
0c4991cf0a25	webhook\nb10be693f613\n1798873980928412	{"told_at":"2027-01-02T07:13:00.928412Z","severity":"critical","size":2,"cause":"proxy"}
7ddbcfc19c79	webhook\nb10be693f613\n1798873980928412	{"told_at":"2027-01-02T07:13:00.928412Z","severity":"critical","size":2,"cause":"proxy"}
\.


--
-- Data for Name: crawl_triggers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_triggers (source, requested_at) FROM stdin;
\.


--
-- Name: crawl_acks_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_acks_id_seq', 1, true);


--
-- Name: crawl_outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_outbox_id_seq', 10, true);


--
-- Name: crawl_pruned_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_pruned_id_seq', 4, true);


--
-- Name: crawl_queue_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_queue_id_seq', 70, true);


--
-- Name: crawl_acks crawl_acks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_acks
    ADD CONSTRAINT crawl_acks_pkey PRIMARY KEY (id);


--
-- Name: crawl_alerts crawl_alerts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_alerts
    ADD CONSTRAINT crawl_alerts_pkey PRIMARY KEY (id);


--
-- Name: crawl_baselines crawl_baselines_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_baselines
    ADD CONSTRAINT crawl_baselines_pkey PRIMARY KEY (source);


--
-- Name: crawl_checkpoints crawl_checkpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_checkpoints
    ADD CONSTRAINT crawl_checkpoints_pkey PRIMARY KEY (source, at);


--
-- Name: crawl_heartbeats crawl_heartbeats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_heartbeats
    ADD CONSTRAINT crawl_heartbeats_pkey PRIMARY KEY (run_id, source);


--
-- Name: crawl_importing crawl_importing_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_importing
    ADD CONSTRAINT crawl_importing_pkey PRIMARY KEY (first_id);


--
-- Name: crawl_judged crawl_judged_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_judged
    ADD CONSTRAINT crawl_judged_pkey PRIMARY KEY (run_id);


--
-- Name: crawl_meta crawl_meta_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_meta
    ADD CONSTRAINT crawl_meta_pkey PRIMARY KEY (name);


--
-- Name: crawl_outbox crawl_outbox_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_outbox
    ADD CONSTRAINT crawl_outbox_pkey PRIMARY KEY (id);


--
-- Name: crawl_phases crawl_phases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_phases
    ADD CONSTRAINT crawl_phases_pkey PRIMARY KEY (run_id, since, phase);


--
-- Name: crawl_pruned crawl_pruned_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_pruned
    ADD CONSTRAINT crawl_pruned_pkey PRIMARY KEY (id);


--
-- Name: crawl_queue crawl_queue_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_queue
    ADD CONSTRAINT crawl_queue_pkey PRIMARY KEY (id);


--
-- Name: crawl_run_details crawl_run_details_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_run_details
    ADD CONSTRAINT crawl_run_details_pkey PRIMARY KEY (run_id);


--
-- Name: crawl_runs crawl_runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_runs
    ADD CONSTRAINT crawl_runs_pkey PRIMARY KEY (run_id);


--
-- Name: crawl_schedulers crawl_schedulers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_schedulers
    ADD CONSTRAINT crawl_schedulers_pkey PRIMARY KEY (name);


--
-- Name: crawl_silences crawl_silences_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_silences
    ADD CONSTRAINT crawl_silences_pkey PRIMARY KEY (id);


--
-- Name: crawl_slots crawl_slots_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_slots
    ADD CONSTRAINT crawl_slots_pkey PRIMARY KEY (source);


--
-- Name: crawl_sources crawl_sources_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_sources
    ADD CONSTRAINT crawl_sources_pkey PRIMARY KEY (source);


--
-- Name: crawl_threads crawl_threads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_threads
    ADD CONSTRAINT crawl_threads_pkey PRIMARY KEY (alert_id, channel);


--
-- Name: crawl_triggers crawl_triggers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_triggers
    ADD CONSTRAINT crawl_triggers_pkey PRIMARY KEY (source);


--
-- Name: crawl_alerts_closed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_alerts_closed ON public.crawl_alerts USING btree (closed_at);


--
-- Name: crawl_alerts_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_alerts_source ON public.crawl_alerts USING btree (source, opened_at);


--
-- Name: crawl_judged_at; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_judged_at ON public.crawl_judged USING btree (at);


--
-- Name: crawl_judged_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_judged_source ON public.crawl_judged USING btree (source, at);


--
-- Name: crawl_outbox_done; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_outbox_done ON public.crawl_outbox USING btree (done_at);


--
-- Name: crawl_outbox_farewell; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_outbox_farewell ON public.crawl_outbox USING btree (farewell);


--
-- Name: crawl_outbox_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_outbox_source ON public.crawl_outbox USING btree (source, created_at);


--
-- Name: crawl_pruned_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_pruned_source ON public.crawl_pruned USING btree (source, week_end);


--
-- Name: crawl_queue_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_queue_source ON public.crawl_queue USING btree (source);


--
-- Name: crawl_run_details_accepted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_run_details_accepted ON public.crawl_run_details USING btree (run_id) WHERE ((is_accepted = 1) OR (accepted_findings <> ''::text));


--
-- Name: crawl_runs crawl_enqueue_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER crawl_enqueue_insert AFTER INSERT ON public.crawl_runs FOR EACH ROW EXECUTE FUNCTION public.crawl_enqueue();


--
-- Name: crawl_runs crawl_enqueue_update; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER crawl_enqueue_update AFTER UPDATE ON public.crawl_runs FOR EACH ROW EXECUTE FUNCTION public.crawl_enqueue();


--
-- PostgreSQL database dump complete
--


