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
1	early	{"by":"bo","note":"","at":"2026-12-31T21:57:00.373679Z","rule":"volume","field":"","episode":"since run b077144a320f","severity":"critical"}
\.


--
-- Data for Name: crawl_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_alerts (id, source, opened_at, closed_at, acked_at, body, acked_by, ack_note) FROM stdin;
994a9d9da3a6	acked	1798754218838336	0	1798754220143690	{"id":"994a9d9da3a6","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z","findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z"}],"opened_run_id":"0cbe0ea1c23f","opened_at":"2026-12-31T21:56:58.838336Z","acked_at":"2026-12-31T21:57:00.14369Z","acked_by":"ana","ack_note":"site is down","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"}	ana	site is down
7d5ae15ef731	held	1798754218853363	0	0	{"id":"7d5ae15ef731","source":"held","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"cdfdc1473a95","since":"2026-12-31T21:56:58.853363Z","since_run_id":"cdfdc1473a95","fired_at":"2026-12-31T21:56:58.853363Z","findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"cdfdc1473a95","since":"2026-12-31T21:56:58.853363Z","since_run_id":"cdfdc1473a95","fired_at":"2026-12-31T21:56:58.853363Z"}],"opened_run_id":"cdfdc1473a95","opened_at":"2026-12-31T21:56:58.853363Z"}		
e91d3c1bde50	partly	1798754218924040	0	0	{"id":"e91d3c1bde50","source":"partly","rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%. No longer firing: volume.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z","findings":[{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z","closed_at":"2026-12-31T21:57:00.199858Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"b1ce6d861b1d","opened_at":"2026-12-31T21:56:58.92404Z","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"}		
df4e7d4b1321	proxy-a	1798754218767424	1798754220227403	0	{"id":"df4e7d4b1321","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","closed_at":"2026-12-31T21:57:00.227403Z","closed_by":"recovered","ending":"The latest run succeeded."}],"opened_run_id":"da017c97cb84","opened_at":"2026-12-31T21:56:58.767424Z","closed_at":"2026-12-31T21:57:00.227403Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"3cf2c9d55db1","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-31T21:56:58.94432Z"},"heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:57:00.246336Z"}		
a8f1b78826c0	proxy-b	1798754218809742	0	0	{"id":"a8f1b78826c0","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"3f9e1328981d","opened_at":"2026-12-31T21:56:58.809742Z","incident":{"id":"3cf2c9d55db1","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-31T21:56:58.94432Z"},"heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"}		
e6a0468449d1	whole	1798754218893293	1798754220199858	0	{"id":"e6a0468449d1","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z","findings":[{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z","closed_at":"2026-12-31T21:57:00.199858Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"a32a19bced53","opened_at":"2026-12-31T21:56:58.893293Z","closed_at":"2026-12-31T21:57:00.199858Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:57:00.199858Z"}		
f6e2acc19dbf	waiting	1798754220274739	0	0	{"id":"f6e2acc19dbf","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z","findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z"}],"opened_run_id":"6ad9a571702d","opened_at":"2026-12-31T21:57:00.274739Z","heard":["webhook"],"announced_at":"2026-12-31T21:57:00.296556Z","told_at":"2026-12-31T21:57:00.296556Z"}		
47c50baca91e		1798754220296556	0	0	{"id":"47c50baca91e","source":"","rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2026-12-31 21:57 UTC; the last error was: HTTP 403.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert.","findings":[{"rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2026-12-31 21:57 UTC; the last error was: HTTP 403.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert."}],"opened_at":"2026-12-31T21:57:00.296556Z"}		
\.


--
-- Data for Name: crawl_baselines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_baselines (source, memory) FROM stdin;
acked	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":5,"through":"2026-12-31T21:56:58.838336Z","last":{"run_id":"0cbe0ea1c23f","at":"2026-12-31T21:56:58.838336Z","items":0},"last_ok":{"run_id":"0cbe0ea1c23f","at":"2026-12-31T21:56:58.838336Z","items":0},"last_good":{"run_id":"8ee9dde9d43f","at":"2026-12-31T21:56:58.334965Z","items":100},"trend":[100,100,100,100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"0cbe0ea1c23f"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"0cbe0ea1c23f"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z","failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"0cbe0ea1c23f"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"8ee9dde9d43f"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and had at most 1 over the last 3 good runs.","run_id":"8ee9dde9d43f"}],"series":{"":{"fields.fields":{"good":[1,1,1,1],"last":1798754218},"volume.items":{"good":[100,100,100,100],"last":1798754218,"spell":{"values":[0],"since":1798754218},"calendar":{"open":{"from":1798754218,"worst":0}},"days":{"means":[100],"since":1798754218,"count":4}},"volume.items3":{"good":[100,100,100,100],"last":1798754218},"volume.quiet":{"good":[0,0,0,0],"last":1798754218}},"price":{"null_share.missing":{"good":[0,0,0,0],"last":1798754218}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"found_at":1798754218},"gaps":{"good":[0,0,0,0],"last":1798754218,"first":1798754218},"good_at":[1798754218,1798754218,1798754218,1798754218]}
archive	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":561,"through":"2026-12-31T21:56:58.067998Z","last":{"run_id":"archive-kept","at":"2026-12-31T21:56:58.067998Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2026-12-31T21:56:58.067998Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-kept"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-kept"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: it usually has 100 items, and had at least 100 over the last 30 good runs.","run_id":"archive-kept"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-kept"}],"series":{"":{"volume.items":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"last":1798754218,"calendar":{"past":[{"from":1793561400,"to":1793565000,"span":3600,"worst":0}]},"days":{"means":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"since":1798754218,"count":1}},"volume.items3":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"last":1798754218},"volume.quiet":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3250618],"last":1798754218}}},"past":{"found_at":1798754218},"gaps":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3250618],"last":1798754218,"calendar":{"past":[{"from":1795505400,"to":1798752418,"span":3247018,"worst":3250618}]},"first":1793491200,"longest":3250618,"weekends":true},"good_at":[1795402800,1795406400,1795410000,1795413600,1795417200,1795420800,1795424400,1795428000,1795431600,1795435200,1795438800,1795442400,1795446000,1795449600,1795453200,1795456800,1795460400,1795464000,1795467600,1795471200,1795474800,1795478400,1795482000,1795485600,1795489200,1795492800,1795496400,1795500000,1795503600,1798754218]}
catalog	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2026-12-31T21:56:58.266263Z","last":{"run_id":"509c870c3959","at":"2026-12-31T21:56:58.266263Z","took":21311000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"509c870c3959","at":"2026-12-31T21:56:58.266263Z","took":21311000,"items":40,"http_429":0,"host":"scraper-host"},"trend":[40,40,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"509c870c3959"},{"rule":"http_429","field":"","state":"ok","value":0,"threshold":0,"message":"0 responses with status 429; the limit is 0.","run_id":"509c870c3959"},{"rule":"blocked","field":"","state":"ok","value":0,"threshold":0.081396,"message":"Refusals and server errors were 0% of 42 responses; the limit is 8.1%.","basis":"learned","learned":"Learned: usually 0% of its responses are refusals or server errors, and at most 0% over the last 3 good runs.","run_id":"509c870c3959"},{"rule":"duplicates","field":"","state":"ok","value":0,"threshold":0.2,"message":"40 items, 40 of them distinct, so 0% repeat; the limit is 20%.","basis":"learned","learned":"Learned: usually 0% of its items repeat, and at most 0% over the last 3 good runs.","run_id":"509c870c3959"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 3 good runs to go by, the limit is a loose one.","run_id":"509c870c3959"},{"rule":"error_rate","field":"","state":"ok","value":0,"threshold":0.05,"message":"0 errors for 40 items is 0%; the limit is 5%.","run_id":"509c870c3959"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"509c870c3959"},{"rule":"null_share","field":"url","state":"ok","value":0,"threshold":0.15,"message":"url missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"509c870c3959"},{"rule":"fields","field":"","state":"ok","value":2,"threshold":6,"message":"Most items have 2 fields; the limit is 6.","basis":"learned","learned":"Learned: its items usually have 2 fields, and had at most 2 over the last 3 good runs.","run_id":"509c870c3959"},{"rule":"values","field":"price","state":"ok","value":null,"threshold":null,"message":"price has no unusual values.","run_id":"509c870c3959"},{"rule":"values","field":"url","state":"ok","value":null,"threshold":null,"message":"url has no unusual values.","run_id":"509c870c3959"},{"rule":"frozen","field":"","state":"ok","value":0,"threshold":null,"message":"The content of its 40 items has not changed for 0s, in 4 runs, apart from price.","run_id":"509c870c3959"},{"rule":"duration","field":"","state":"ok","value":0.021311,"threshold":null,"message":"The run took 21ms.","run_id":"509c870c3959"},{"rule":"memory","field":"","state":"ok","value":null,"threshold":null,"message":"The run's memory stayed under 23 MiB.","run_id":"509c870c3959"},{"rule":"turnover","field":"","state":"ok","value":0,"threshold":null,"message":"By url, 0% of the items are new since the last good run, where 0% is usual.","run_id":"509c870c3959"}],"series":{"":{"blocked.refused":{"good":[0,0,0,0],"last":1798754218},"duplicates.repeats":{"good":[0,0,0,0],"last":1798754218},"duration.duration":{"good":[0.02031,0.020664,0.021681,0.021311],"last":1798754218},"error_rate.errors":{"good":[0,0,0,0],"last":1798754218},"fields.fields":{"good":[2,2,2,2],"last":1798754218},"frozen.unchanged":{"good":[0],"last":1798754218},"http_429.rate_limited":{"good":[0,0,0,0],"last":1798754218},"memory.memory":{"good":[24051712,23990272,23990272,23990272],"last":1798754218},"turnover.gone":{"good":[0,0,0],"last":1798754218},"turnover.gone2":{"good":[0,0,0],"last":1798754218},"turnover.new":{"good":[0,0,0],"last":1798754218},"turnover.new2":{"good":[0,0,0],"last":1798754218},"volume.capped":{"good":[0,0,0,0],"last":1798754218},"volume.items":{"good":[40,40,40,40],"last":1798754218,"days":{"means":[40],"since":1798754218,"count":4}},"volume.items3":{"good":[40,40,40,40],"last":1798754218},"volume.quiet":{"good":[0,0,0,0],"last":1798754218}},"price":{"null_share.gap":{"good":[0,0,0],"last":1798754218},"null_share.missing":{"good":[0,0,0,0],"last":1798754218},"values.changed":{"good":[1,1,1],"last":1798754218},"values.commonest":{"good":[0,0,0,0],"last":1798754218},"values.equal":{"good":[0,0,0],"last":1798754218},"values.garbled":{"good":[0,0,0,0],"last":1798754218},"values.markup":{"good":[0,0,0,0],"last":1798754218},"values.no_number":{"good":[0,0,0,0],"last":1798754218},"values.rescaled":{"good":[0,0,0],"last":1798754218},"values.rounded":{"good":[0,0,0,0],"last":1798754218},"values.scale":{"good":[29,29.999,31.003,31.996],"last":1798754218},"values.scale2":{"good":[29,29.999,31.003,31.996],"last":1798754218},"values.shape":{"good":[0,0,0],"last":1798754218},"values.spreading":{"good":[0,0,0],"last":1798754218},"values.taint":{"good":[0,0,0],"last":1798754218},"values.zero":{"good":[0,0,0],"last":1798754218}},"url":{"null_share.gap":{"good":[0,0,0],"last":1798754218},"null_share.missing":{"good":[0,0,0,0],"last":1798754218},"values.begins":{"good":[0,0,0],"last":1798754218},"values.changed":{"good":[0,0,0],"last":1798754218},"values.commonest":{"good":[0,0,0,0],"last":1798754218},"values.ends":{"good":[0,0,0],"last":1798754218},"values.equal":{"good":[0,0,0],"last":1798754218},"values.garbled":{"good":[0,0,0,0],"last":1798754218},"values.lengths":{"good":[0,0,0],"last":1798754218},"values.markup":{"good":[0,0,0,0],"last":1798754218},"values.shape":{"good":[0,0,0],"last":1798754218},"values.spreading":{"good":[0,0,0],"last":1798754218},"values.taint":{"good":[0,0,0],"last":1798754218}}},"past":{"fields":{"price":{"runs":2,"complete":true,"numbers":true,"forms":{"day":20818,"varied":true,"shapes":{"9":1},"sizes":{"from":32,"to":45}}},"url":{"runs":2,"complete":true,"identifies":3,"forms":{"day":20818,"varied":true,"shapes":{"/a/9":1},"lengths":{"from":16,"to":18}}}},"content":{"digest":"986875e8ef","fields":{"price":"640ec91a37","url":"77e913db00"},"first":1798754218,"since":1798754218,"until":1798754218,"repeats":3,"runs":1},"items":{"latest":{"at":1798754218,"samples":[{"key":["url"],"hashes":[130830340,177318391,199185561,437890374,506538734,601937621,654983955,768742471,964645777,1101869166,1269932428,1339963978,1514171400,1541364054,1622695898,1658867244,1761279975,1950298398,1972039868,2094526668,2142697311,2247261093,2311081246,2361528357,2393225629,2473819077,2577799348,2719205775,2750225838,2846223995,2941813551,3025588664,3127846920,3412618712,3724555874,3853040236,3981602992,4058437957,4210271608,4216097675],"whole":true,"columns":{"price":{"cells":"xq8icwOtcMR8LDEs58991EFkkVFRRehli6SUxMMT"},"url":{"cells":"dvSY9g4zxRv8MRL_GkTb7NqnOUV5pIsL4D9TYkkr"}}},{"key":["price"],"hashes":[47728834,154818973,300145846,364330644,379611422,384348856,385695940,557754824,745514813,771920254,874574905,897589788,1014507512,1144481265,1490869643,1504744584,1651582179,1666239205,1717691677,1829996645,2076505624,2089308018,2098931205,2250200909,2274551050,2344725944,2563706384,2606602554,2748714920,2859906972,3071618237,3299444231,3460274942,3526210801,3592886435,3905893747,3935656100,4050650609,4091721357,4167297552],"whole":true,"columns":{"price":{"cells":"BeAojRAJ953Ph8lJ2K3CH72-8NWyDb0gCw0lT_cN"},"url":{"cells":"2HBfktnqoguTGRDH7LDWagV6ZVV8e0Nz2RyDafbl"}}}]},"key":["url"]},"counts":{"last":40,"loose":8},"version":2,"found_at":1798754218},"gaps":{"good":[0,0,0],"last":1798754218,"first":1798754218},"habits":{"mix":{"blocked":{"good":[0,0,0,0]},"moved":{"good":[0.02381,0.02381,0.02381,0.02381]},"network":{"good":[0,0,0,0]},"proxy":{"good":[0,0,0,0]},"rate_limited":{"good":[0,0,0,0]},"site_down":{"good":[0,0,0,0]}},"first_item":{"good":[0.02031,0.020664,0.021681,0.021311]}},"good_at":[1798754218,1798754218,1798754218,1798754218]}
early	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2026-12-31T21:56:58.400197Z","last":{"run_id":"c27286d83293","at":"2026-12-31T21:56:58.400197Z","items":100},"last_ok":{"run_id":"c27286d83293","at":"2026-12-31T21:56:58.400197Z","items":100},"trend":[100,100,100,100]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"c27286d83293"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"c27286d83293"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":50,"message":"100 items; expected at least 50 (50% of the median 100).","learned":"With only 3 good runs to go by, the limit is a loose one.","run_id":"c27286d83293"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"c27286d83293"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"c27286d83293"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and had at most 1 over the last 3 good runs.","run_id":"c27286d83293"}],"series":{"":{"fields.fields":{"good":[1,1,1,1],"last":1798754218},"volume.items":{"good":[100,100,100,100],"last":1798754218,"days":{"means":[100],"since":1798754218,"count":4}},"volume.items3":{"good":[100,100,100,100],"last":1798754218},"volume.quiet":{"good":[0,0,0,0],"last":1798754218}},"price":{"null_share.missing":{"good":[0,0,0,0],"last":1798754218}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"found_at":1798754218},"gaps":{"good":[0,0,0],"last":1798754218,"first":1798754218},"good_at":[1798754218,1798754218,1798754218,1798754218]}
held	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":2,"through":"2026-12-31T21:56:58.853363Z","last":{"run_id":"cdfdc1473a95","at":"2026-12-31T21:56:58.853363Z","items":0},"last_ok":{"run_id":"cdfdc1473a95","at":"2026-12-31T21:56:58.853363Z","items":0},"last_good":{"run_id":"053d3fecf057","at":"2026-12-31T21:56:58.575972Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"cdfdc1473a95"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"cdfdc1473a95"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"cdfdc1473a95","since":"2026-12-31T21:56:58.853363Z","since_run_id":"cdfdc1473a95","fired_at":"2026-12-31T21:56:58.853363Z","failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"cdfdc1473a95"}],"series":{"":{"volume.items":{"good":[100],"last":1798754218,"spell":{"values":[0],"since":1798754218},"calendar":{"open":{"from":1798754218,"worst":0}},"days":{"means":[100],"since":1798754218,"count":1}},"volume.items3":{"good":[100],"last":1798754218},"volume.quiet":{"good":[0],"last":1798754218}}},"past":{"found_at":1798754218},"gaps":{"good":[0],"last":1798754218,"first":1798754218},"good_at":[1798754218]}
partly	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":6,"through":"2026-12-31T21:56:58.92404Z","last":{"run_id":"b1ce6d861b1d","at":"2026-12-31T21:56:58.92404Z","items":40},"last_ok":{"run_id":"b1ce6d861b1d","at":"2026-12-31T21:56:58.92404Z","items":40},"last_good":{"run_id":"07e071709008","at":"2026-12-31T21:56:58.530026Z","items":100},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"b1ce6d861b1d"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"b1ce6d861b1d"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 4 good runs to go by, the limit is a loose one.","run_id":"b1ce6d861b1d"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"b1ce6d861b1d"},{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z","failures":2,"onsets":1,"acceptable":true},{"rule":"fields","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its fields.","run_id":"b1ce6d861b1d"}],"series":{"":{"fields.fields":{"good":[1,1,1,1],"last":1798754218},"volume.items":{"good":[40,40,40,40],"last":1798754218,"former":[100,100,100,100]},"volume.items3":{"good":[100,100,100,100,40],"last":1798754218},"volume.quiet":{"good":[0,0,0,0,0],"last":1798754218}},"price":{"null_share.missing":{"good":[0,0,0,0],"last":1798754218,"spell":{"values":[0.5,0.5],"since":1798754218},"calendar":{"open":{"from":1798754218,"worst":0.5}}}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"found_at":1798754218},"gaps":{"good":[0,0,0,0,0],"last":1798754218,"first":1798754218},"good_at":[1798754218,1798754218,1798754218,1798754218]}
proxy-a	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":4,"through":"2026-12-31T21:57:00.227403Z","last":{"run_id":"f2b455fdde0c","at":"2026-12-31T21:57:00.227403Z","items":100},"last_ok":{"run_id":"f2b455fdde0c","at":"2026-12-31T21:57:00.227403Z","items":100},"trend":[100,100],"crashes":["2026-12-31T21:56:58.733424Z","2026-12-31T21:56:58.760293Z"]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"f2b455fdde0c","onsets":2},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"f2b455fdde0c"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":20,"message":"100 items; expected at least 20 (20% of the median 100).","learned":"With only 1 good run to go by, the limit is a loose one.","run_id":"f2b455fdde0c"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"f2b455fdde0c"}],"series":{"":{"volume.items":{"good":[100,100],"last":1798754220,"days":{"means":[100],"since":1798754218,"count":2}},"volume.items3":{"good":[100,100],"last":1798754220},"volume.quiet":{"good":[0,2],"last":1798754220}}},"past":{"found_at":1798754220},"gaps":{"good":[0,0,2],"last":1798754220,"first":1798754218,"longest":2},"good_at":[1798754218,1798754220]}
proxy-b	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":3,"through":"2026-12-31T21:56:58.809742Z","last":{"run_id":"3f9e1328981d","at":"2026-12-31T21:56:58.809742Z","took":5445000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"45b0d79eab53","at":"2026-12-31T21:56:58.561082Z","items":100},"trend":[100],"crashes":["2026-12-31T21:56:58.782747Z","2026-12-31T21:56:58.804297Z"]},"findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","failures":2,"onsets":1},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"45b0d79eab53"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":1,"message":"100 items; expected at least 1.","learned":"With only 0 good runs to go by, the limit is a loose one.","run_id":"45b0d79eab53"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"45b0d79eab53"}],"series":{"":{"volume.items":{"good":[100],"last":1798754218,"days":{"means":[100],"since":1798754218,"count":1}},"volume.items3":{"good":[100],"last":1798754218},"volume.quiet":{"good":[0],"last":1798754218}}},"past":{"found_at":1798754218},"gaps":{"good":[0,0],"last":1798754218,"first":1798754218},"good_at":[1798754218]}
waiting	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":2,"through":"2026-12-31T21:57:00.274739Z","last":{"run_id":"6ad9a571702d","at":"2026-12-31T21:57:00.274739Z","items":0},"last_ok":{"run_id":"6ad9a571702d","at":"2026-12-31T21:57:00.274739Z","items":0},"last_good":{"run_id":"4ad34f74a51a","at":"2026-12-31T21:56:58.590793Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"6ad9a571702d"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"6ad9a571702d"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z","failures":1,"onsets":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"6ad9a571702d"}],"series":{"":{"volume.items":{"good":[100],"last":1798754220,"spell":{"values":[0],"since":1798754220},"calendar":{"open":{"from":1798754219,"span":1,"worst":0}},"days":{"means":[100],"since":1798754218,"count":1}},"volume.items3":{"good":[100],"last":1798754220},"volume.quiet":{"good":[0],"last":1798754220}}},"past":{"found_at":1798754218},"gaps":{"good":[2],"last":1798754220,"first":1798754218,"longest":2},"good_at":[1798754218]}
whole	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":6,"through":"2026-12-31T21:56:58.893293Z","last":{"run_id":"a32a19bced53","at":"2026-12-31T21:56:58.893293Z","items":40},"last_ok":{"run_id":"a32a19bced53","at":"2026-12-31T21:56:58.893293Z","items":40},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"a32a19bced53"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"a32a19bced53"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"With only 4 good runs to go by, the limit is a loose one.","run_id":"a32a19bced53"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"a32a19bced53"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","run_id":"a32a19bced53"},{"rule":"fields","field":"","state":"ok","value":1,"threshold":5,"message":"Most items have 1 field; the limit is 5.","basis":"learned","learned":"Learned: its items usually have 1 fields, and had at most 1 over the last 5 good runs.","run_id":"a32a19bced53"}],"series":{"":{"fields.fields":{"good":[1,1,1,1,1,1],"last":1798754218},"volume.items":{"good":[40,40,40,40],"last":1798754218,"former":[100,100,100,100]},"volume.items3":{"good":[100,100,100,100,40],"last":1798754218},"volume.quiet":{"good":[0,0,0,0,0],"last":1798754218}},"price":{"null_share.missing":{"good":[0,0,0,0,0],"last":1798754218}}},"past":{"fields":{"price":{"runs":2,"complete":true}},"found_at":1798754218},"gaps":{"good":[0,0,0,0,0],"last":1798754218,"first":1798754218},"good_at":[1798754218,1798754218,1798754218,1798754218,1798754218]}
\.


--
-- Data for Name: crawl_checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_checkpoints (source, at, memory) FROM stdin;
archive	1795287600000000	{"version":"10.m6j5ry2or5fg","run_settings":"3124ua962tyhp","summary":{"runs":500,"through":"2026-11-21T19:00:00Z","last":{"run_id":"archive-499","at":"2026-11-21T19:00:00Z","items":100},"last_ok":{"run_id":"archive-499","at":"2026-11-21T19:00:00Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-499"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-499"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: it usually has 100 items, and had at least 100 over the last 30 good runs.","run_id":"archive-499"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-499"}],"series":{"":{"volume.items":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"last":1795287600,"calendar":{"past":[{"from":1793561400,"to":1793565000,"span":3600,"worst":0}]},"days":{"means":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"since":1795230000,"count":17}},"volume.items3":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"last":1795287600},"volume.quiet":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600],"last":1795287600}}},"past":{"found_at":1795287600},"gaps":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600],"last":1795287600,"first":1793491200,"longest":3600,"weekends":true},"good_at":[1795183200,1795186800,1795190400,1795194000,1795197600,1795201200,1795204800,1795208400,1795212000,1795215600,1795219200,1795222800,1795226400,1795230000,1795233600,1795237200,1795240800,1795244400,1795248000,1795251600,1795255200,1795258800,1795262400,1795266000,1795269600,1795273200,1795276800,1795280400,1795284000,1795287600]}
\.


--
-- Data for Name: crawl_heartbeats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_heartbeats (source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse, totals, stop) FROM stdin;
catalog	e3943195604d	listing		2026-12-31 21:56:58.101185+00	1798754218101185	0	0		
catalog	aefe1c3be3b5	listing		2026-12-31 21:56:58.168132+00	1798754218159545	1798754218173010	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
catalog	aace719f15a8	listing		2026-12-31 21:56:58.208621+00	1798754218208621	1798754218218997	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
catalog	509c870c3959	listing		2026-12-31 21:56:58.26787+00	1798754218259537	1798754218268001	0	{"items":null,"errors":0,"http_429":0,"requests":null,"nulls":null,"statuses":{"200":41,"404":1}}	
live	live-1			2026-12-31 21:57:00.404689+00	0	1798754220404984	0	{"items":420,"errors":null,"http_429":null,"requests":null,"nulls":null,"statuses":{"200":430,"403":61}}	stopped by hand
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
053d3fecf057	held	1798754218575972
07e071709008	partly	1798754218530026
0c61561b4dfa	whole	1798754218416312
1e770b2dc6de	early	1798754218384268
39c920b35928	acked	1798754218318076
45b0d79eab53	proxy-b	1798754218561082
4ad34f74a51a	waiting	1798754218590793
509c870c3959	catalog	1798754218266263
6427e16e2b3e	partly	1798754218514106
89ae4e58373b	early	1798754218367805
8ee9dde9d43f	acked	1798754218334965
9fb179beedce	whole	1798754218433341
aace719f15a8	catalog	1798754218216048
aefe1c3be3b5	catalog	1798754218166475
archive-531	archive	1795402800000000
archive-532	archive	1795406400000000
archive-533	archive	1795410000000000
archive-534	archive	1795413600000000
archive-535	archive	1795417200000000
archive-536	archive	1795420800000000
archive-537	archive	1795424400000000
archive-538	archive	1795428000000000
archive-539	archive	1795431600000000
archive-540	archive	1795435200000000
archive-541	archive	1795438800000000
archive-542	archive	1795442400000000
archive-543	archive	1795446000000000
archive-544	archive	1795449600000000
archive-545	archive	1795453200000000
archive-546	archive	1795456800000000
archive-547	archive	1795460400000000
archive-548	archive	1795464000000000
archive-549	archive	1795467600000000
archive-550	archive	1795471200000000
archive-551	archive	1795474800000000
archive-552	archive	1795478400000000
archive-553	archive	1795482000000000
archive-554	archive	1795485600000000
archive-555	archive	1795489200000000
archive-556	archive	1795492800000000
archive-557	archive	1795496400000000
archive-558	archive	1795500000000000
archive-559	archive	1795503600000000
archive-kept	archive	1798754218067998
bc13ccba2ac3	whole	1798754218466208
c27286d83293	early	1798754218400197
c78efa2895e6	partly	1798754218482269
c8483578b298	proxy-a	1798754218546170
c867b9c0bdc3	partly	1798754218498060
cb3c816d3af2	whole	1798754218449887
cee0d1f9a250	acked	1798754218286522
e159792c29ce	acked	1798754218302632
e3943195604d	catalog	1798754218107328
eed9f9473c59	early	1798754218351457
0cbe0ea1c23f	acked	1798754218838336
1704c8fae15d	whole	1798754218880989
3f9e1328981d	proxy-b	1798754218809742
628b5615f986	partly	1798754218907533
a32a19bced53	whole	1798754218893293
b1ce6d861b1d	partly	1798754218924040
b29e0a907c76	proxy-b	1798754218787919
c6c519ded6d1	proxy-a	1798754218740095
cdfdc1473a95	held	1798754218853363
da017c97cb84	proxy-a	1798754218767424
f2b455fdde0c	proxy-a	1798754220227403
6ad9a571702d	waiting	1798754220274739
\.


--
-- Data for Name: crawl_meta; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_meta (name, value) FROM stdin;
leader	"5e22cbd72ec0"
last_pass	{"at":"2026-12-31T21:57:00.314301Z","complete_at":"2026-12-31T21:57:00.258614Z","took_ns":17759231,"error":"1 message could not be delivered and will be tried again; channel webhook: HTTP 403","ping":"withheld"}
pruned_at	"2026-12-31T21:56:58.660855Z"
\.


--
-- Data for Name: crawl_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_outbox (id, event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, body, farewell) FROM stdin;
1	45ee0a4d1921	webhook	acked	994a9d9da3a6	1798754218944320	1798754218944320	sent	1		{"source":"acked","events":[{"id":"45ee0a4d1921","kind":"fired","alert":{"id":"994a9d9da3a6","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z","findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z"}],"opened_run_id":"0cbe0ea1c23f","opened_at":"2026-12-31T21:56:58.838336Z","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"},"run":"Run 0cbe0ea1c23f finished at 2026-12-31 21:56 UTC."}],"trend":[100,100,100,100,0],"last_good":{"run_id":"8ee9dde9d43f","at":"2026-12-31T21:56:58.334965Z","items":100},"part_of":"45ee0a4d1921","remind_every":900000000000}	0
2	c5c6adf4045c	webhook	partly	e91d3c1bde50	1798754218944320	1798754218944320	sent	1		{"source":"partly","events":[{"id":"c5c6adf4045c","kind":"fired","alert":{"id":"e91d3c1bde50","source":"partly","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100). price missing in 20 of 40 items (50%); the limit is 15%.","title":"volume dropped; price is missing","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept. Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z","findings":[{"rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z"},{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z"}],"opened_run_id":"b1ce6d861b1d","opened_at":"2026-12-31T21:56:58.92404Z","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"},"run":"Run b1ce6d861b1d finished at 2026-12-31 21:56 UTC."}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"07e071709008","at":"2026-12-31T21:56:58.530026Z","items":100},"part_of":"c5c6adf4045c"}	0
3	50593da462fe	webhook	proxy-a	df4e7d4b1321	1798754218944320	1798754218944320	sent with its incident	1		{"source":"proxy-a","events":[{"id":"50593da462fe","kind":"fired","alert":{"id":"df4e7d4b1321","source":"proxy-a","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"da017c97cb84","opened_at":"2026-12-31T21:56:58.767424Z","incident":{"id":"3cf2c9d55db1","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-31T21:56:58.94432Z"},"heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"},"run":"Run da017c97cb84 exited 1 at 2026-12-31 21:56 UTC.","quotes_error":true}],"trend":[100],"last_good":{"run_id":"c8483578b298","at":"2026-12-31T21:56:58.54617Z","items":100},"error_lines":["requests.exceptions.ProxyError: Cannot connect to proxy"],"part_of":"50593da462fe","incident_id":"3cf2c9d55db1"}	0
4	16cd0c4607e6	webhook	proxy-b	a8f1b78826c0	1798754218944320	1798754218944320	sent with its incident	1		{"source":"proxy-b","events":[{"id":"16cd0c4607e6","kind":"fired","alert":{"id":"a8f1b78826c0","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"opened_run_id":"3f9e1328981d","opened_at":"2026-12-31T21:56:58.809742Z","incident":{"id":"3cf2c9d55db1","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-31T21:56:58.94432Z"},"heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"},"run":"Run 3f9e1328981d exited 1 at 2026-12-31 21:56 UTC.","quotes_error":true}],"trend":[100],"last_good":{"run_id":"45b0d79eab53","at":"2026-12-31T21:56:58.561082Z","items":100},"error_lines":["requests.exceptions.ProxyError: Cannot connect to proxy"],"part_of":"16cd0c4607e6","incident_id":"3cf2c9d55db1"}	0
5	2c21981358e6	webhook	whole	e6a0468449d1	1798754218944320	1798754218944320	sent	1		{"source":"whole","events":[{"id":"2c21981358e6","kind":"fired","alert":{"id":"e6a0468449d1","source":"whole","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z","findings":[{"rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z"}],"opened_run_id":"a32a19bced53","opened_at":"2026-12-31T21:56:58.893293Z","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:56:58.94432Z"},"run":"Run a32a19bced53 finished at 2026-12-31 21:56 UTC."}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"bc13ccba2ac3","at":"2026-12-31T21:56:58.466208Z","items":100},"part_of":"2c21981358e6"}	0
6	3eae87d6dc68	webhook	whole	e6a0468449d1	1798754220199858	1798754220199858	sent	1		{"source":"whole","events":[{"id":"3eae87d6dc68","kind":"closed","alert":{"id":"e6a0468449d1","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z","findings":[{"rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"a32a19bced53","since":"2026-12-31T21:56:58.880989Z","since_run_id":"1704c8fae15d","fired_at":"2026-12-31T21:56:58.893293Z","closed_at":"2026-12-31T21:57:00.199858Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40)."}],"opened_run_id":"a32a19bced53","opened_at":"2026-12-31T21:56:58.893293Z","closed_at":"2026-12-31T21:57:00.199858Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:57:00.199858Z"}}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"a32a19bced53","at":"2026-12-31T21:56:58.893293Z","items":40},"part_of":"3eae87d6dc68"}	0
7	43c4a109d7a2	webhook	proxy-a	df4e7d4b1321	1798754220246336	-1	held for the end of its incident	0		{"source":"proxy-a","events":[{"id":"43c4a109d7a2","kind":"closed","alert":{"id":"df4e7d4b1321","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","findings":[{"rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"da017c97cb84","since":"2026-12-31T21:56:58.740095Z","since_run_id":"c6c519ded6d1","fired_at":"2026-12-31T21:56:58.767424Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","closed_at":"2026-12-31T21:57:00.227403Z","closed_by":"recovered","ending":"The latest run succeeded."}],"opened_run_id":"da017c97cb84","opened_at":"2026-12-31T21:56:58.767424Z","closed_at":"2026-12-31T21:57:00.227403Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"3cf2c9d55db1","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-31T21:56:58.94432Z"},"heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:57:00.246336Z"},"quotes_error":true}],"trend":[100,100],"last_good":{"run_id":"f2b455fdde0c","at":"2026-12-31T21:57:00.227403Z","items":100},"part_of":"43c4a109d7a2","incident_id":"3cf2c9d55db1"}	0
8	29a95b61cc00	webhook	waiting	f6e2acc19dbf	1798754220296556	0		1	HTTP 403	{"source":"waiting","events":[{"id":"29a95b61cc00","kind":"fired","alert":{"id":"f6e2acc19dbf","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z","findings":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z"}],"opened_run_id":"6ad9a571702d","opened_at":"2026-12-31T21:57:00.274739Z","heard":["webhook"],"announced_at":"2026-12-31T21:57:00.296556Z","told_at":"2026-12-31T21:57:00.296556Z"},"run":"Run 6ad9a571702d finished at 2026-12-31 21:57 UTC."}],"trend":[100,0],"last_good":{"run_id":"4ad34f74a51a","at":"2026-12-31T21:56:58.590793Z","items":100},"part_of":"29a95b61cc00"}	0
9	305ebab3d04f	webhook	gone	685c65e331e8	1798754220334921	0		0		{"source":"gone","events":[{"id":"305ebab3d04f","kind":"closed","alert":{"id":"685c65e331e8","source":"gone","rule":"volume","field":"","state":"unknown","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"455f69015031","since":"2026-12-31T21:56:58.868188Z","since_run_id":"455f69015031","fired_at":"2026-12-31T21:56:58.868188Z","findings":[{"rule":"volume","field":"","state":"unknown","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"455f69015031","since":"2026-12-31T21:56:58.868188Z","since_run_id":"455f69015031","fired_at":"2026-12-31T21:56:58.868188Z","closed_at":"2026-12-31T21:57:00.334921Z","closed_by":"forgotten"}],"opened_run_id":"455f69015031","opened_at":"2026-12-31T21:56:58.868188Z","closed_at":"2026-12-31T21:57:00.334921Z","closed_by":"forgotten","heard":["webhook"],"announced_at":"2026-12-31T21:56:58.94432Z","told_at":"2026-12-31T21:57:00.334921Z"}}],"part_of":"305ebab3d04f"}	1
\.


--
-- Data for Name: crawl_phases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_phases (run_id, since, phase) FROM stdin;
e3943195604d	1798754218101185	listing
aefe1c3be3b5	1798754218159545	listing
aace719f15a8	1798754218208621	listing
509c870c3959	1798754218259537	listing
\.


--
-- Data for Name: crawl_pruned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_pruned (id, source, week_end, runs, body) FROM stdin;
1	archive	1793836800000000	96	\\x1f8b08000000000002ffdcdccd6a1b4b1884e1fdb98c5ecb30f5f5cff4e83aceea1c8210f2048b389233330a81907b0f0a38218b90aa4520148418c95ed8efa299a70bfbffcf69b95dd2fedb87c3f931edd371393d9d3fce0f43daa5f57a5b4ef38f37ef6f6dc7659b1f0fc72ded530cd11e808701ff0ec3fedbbfffd22ebd3d5fceebd36fbe68dd8edb6d4dfb747d977669998febf592f697dbf3f32ecd9fcedbe1747d9c5fdf78bc2dc7ed7cbd1cd6f9f4fade799bdfaf698f61d8a57959aecbfafa99a76d7b3994985e5f2ff387dbbc6edf3f7ffffffb8bf3fb97ebfd274afb6db9cd5f76e9e5f978babf4cc330dcbfeb9fbff12fbb5f2783980c4c3258270b315930c9c23a591693652659b64e56c464854956ac93553159659255eb644d4cd69864cd3ad928261b9964a375b22e26eb4cb26e9d6c12934d4cb2c9fb51567cfc07f3f80ff3c77ff1f91fccf33fbc9fff2102000c00e00d008802002300780b002201c01000de04806800300680b7012022000c02e08d00880a00a300782b002203c03000de0c80e800300e80b703427440300e883fe080bfa798a880601410e62b80a880601410de0a085101c12820bc15109202821935c37dd48c2a3603d3ccfc3c6b62b3609a999f67a3d82c33cdcccfb32e362b4c33ef5b8d98c4669569e67dab9107b159639a79df6a6488cd46a699f7ad460eb159679a79df6ae42c369b9866deb71a597400180798af9b597400180798af9b597400180798af9b597400180798af9b597400180798af9b597400180798af9b457400180798af9b457400180798af9b457400180798af9b457400180798af9b457440300e086f0714d101c138c07cdf2ca203827180f9be59440704e300f37db3480ec8ccbe99ddf7cd3289cdc034f33ecfea20360ba699f779562136cb4c33eff3ac86d8ac30cdcc7f71338bcd2ad3ccfb5ea316b159639a79df6bd42a361b9966def71ab589cd3ad3ccfb5ea38e62b38969e67daf514507807180f9be594507807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed94407807180f9bed9440704e300f37db3890e08c601e6fbe6283a20180798ef9ba3e880601c60be6f8e92030ab36f16f77d73cc623330cdcccfb322360ba699f97956c5669969667e9e35b159619a79df6b8ca3d8ac32cdbcef35c62e366b4c33f33f4d3b89cd46a699f9dfa61dc4669d69e67dafd121369b9866def71a5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b5d7400180798ef9b93e800300e30df3727d101601c60be6f4ea203827180f9be39890e08c601e6fbe6243a20180798ef9b93e880601ce0b06fbef9e7eb00ad5bf3a276730000
2	archive	1794441600000000	168	\\x1f8b08000000000002ffdcddcf6a23471cc4f17b1e63ce3274fd7afa9f9e23a78460843cc1225ec9198d4220ecbb8731781372c8565d0bcc2e967dd8fd1e1a3e5d87fef9af697d5ca7e3c75fcf9797e9389dd6f3ebe58fe569d4e930dd6f8ff5bcfcf3e9fed1765ab7e5e5f9b44dc72952d427e029951f533a7e7cfd341da65f2fd7cbfdf53bbf74df4edbe33e1da7db6fd3615a97d3fd769d8ed7c7dbdb615afebc6ccfe7dbcbf2f9c1cb633d6d97dbf5f9be9c3f3fbb6ccb97fb74444a876959d7db7afffcc9ebb6bd3fcf313ebf5f97df1fcb7dfbf6f3fdcf6fdf5cbebcdff6ffd174dcd6c7f2f530bdbf9dcefbb7534a094f1f5ffffa877f3dfc4fb3263603d30cdecdbad82c9866e1dd6c88cd32d32c5b37434a62b49989369b478318ad30d18a79b410a355265a358f96c5688d89d6cca3cd62b4ce44ebe6d18a186d30d18679349103603880641e4df400180f00e6d14410800101c23c9a2802302280b908208a008c08602e028822002302988b00a208c08800e622802802302280b908208a008c08602e028822002302988b00a208821141988b00a208821141988b00a208821141988b00a208821141988b2024115466f4aceea32702623430d1cccfb408315a30d1cccfb4c862b4cc44733fd36631dacc4433bfe58822462b4c34f35b8ea862b4ca4433bfe58826466b4c34f35b8ee862b4ce4433bfe58821461b4c34f35b8e2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf2c8a008c08dc77cf591441302270df3d675104c188c07df79c4511042302f7dd731645108c08dc77cf5912416376cf66bf7bce458c06269afb9956c568c144733fd39a182d33d1dccfb42e469b9968e6b71cf310a315269af92d474962b4ca4433bfe52810a335269af92d4709315a67a299df72942c461b4c34f35b8e228a008c08dc77cf228a008c08dc77cf228a008c08dc77cf228a008c08dc77cf228a008c08dc77cf228a008c08dc77cf2a8a008c08dc77cf2a8a008c08dc77cf2a8a008c08dc77cf2a8a008c08dc77cf2a8a201811b8ef9e551441302270df3dab28826044e0be7b565104c188c07df7ac92083ab37b76fbddb30e311a9868e6675a4b62b460a2999f690d62b4cc44333fd35a88d166269af92d47cb62b4c24433bfe568b318ad32d1cc6f395a11a335269af92d47ab62b4ce4433bfe5684d8c369868e6b71c4d14011811b8ef9e4d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d14011811b8ef9e5d1441302270df3dbb28826044e0be7b0e5104c188c07df71ca208821181fbee3924110c66f71cf6bbe7c8623430d1dccfb4598c164c34f733ad88d13213cdfd4cab62b49989667ecba1bd583c98dd73d8ef9eda93c583d93d87fdeea9bd593c98dd73b8ef9ea1bd593c98dd73b8ef9ea1bd593c98dd73b8ef9e914411801181f9ee19491401181198ef9e914411801181f9ee19491401181198ef9e914411801181f9ee19491401181198ef9e914411801181f9ee19491401181198ef9e015104604460be7b064411801181f9ee191045108c08cc77cf802882604460be7b064411042302f3dd33208a20181198ef9e21bd598c44ec9efff925cb684d8c06269afb99d6c568c144733fd386182d33d1cccf34e9cde2bdc7cc4433bfe590de2cde7b14269af92d87f466f1dea332d1cc6f39a4378bf71e8d89667ecb21bd59bcf7e84c34f35b0ee9cde2bdc760a299df72842802302270df3d4314011811b8ef9e218a008c08dc77cf1045004604eebb671645004604eebb671645004604eebb671645004604eebb671645004604eebb671645004604eebb671645004604eebb671645108c08dc77cf2c8a201811b8ef9e591441302270df3db328826044e0be7b4a6f1603ccee09fbdd537ab378ef01269af99926bd59bcf708269af99926bd59bcf7c84c34f7336d16a3cd4c34f35b0ee9cde2bd4761a299df72486f16ef3d2a13cdfc96437ab378efd19868e6b71cd29bc57b8fce4433bfe590de2cde7b0c269af92d471145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671145004604eebb671545108c08dc77cf2a8a201811b8ef9e551441302270df3dab28826044e0b07bfef2c3df03002fe6bb8fc6ca0000
3	archive	1795046400000000	168	\\x1f8b08000000000002ffdcddcd6a63471884e17d2ee3ac65e8fafa3bfda3ebc82a2118619f30221ecb918e4220ccbd071b3cc92aa9da1698192ccf625c8b86a7df45fffcd772bdbf2ec78fbf1ecfcfcb71395d9fbe9cffd81ea2e572586e97fbf569fbe7e3f78ff6d375df9e1f4ffb725ca2447b001e103f9672fcf8fa69392cbf9e5fcfb72ffff38f6efb69bfdf96e372f96d392cd7ed74bbbc2ec7d7fbcbcb61d9fe3cef8f4f97e7edf383e7fbf5b49f2faf8fb7ede9f3b3f3be7dbd2d47947258b6ebf572bd7dfee4cbbebf3d66cccfefafdbeff7edb67ffff9fb9fdfbf397f7dbbbcff46cb71bfdeb76f87e5ede5f4f4feed524ac1c3c7d7bffee3df0eff35da2a8e066634988fd6c4d182192dcc47ebe2689519ad9a8f36c4d192192dcd479be2682b33daea3d5a2fe2688d19ad998f0671b4ce8cd6cd470b71b4c18c36cc47abe26893196d9a8f268a008c08602e822e8a008c08602e822e8a008c08602e822e8a008c08602e822e8a008c08602e822e8a008c08602e82218a008c08602e82218a008c08602e82218a008c08602e82218a008c08602e82218a20181184b908862882604410e62218a208821141988b608822084604612e822189a032ddb3da77cf31c5d1c08c667ea6cd228e16cc68e667da84385a6546333fd36688a325339af92dc7ace2682b339af92dc74c71b4c68c667ecb315771b4ce8c667ecb319b38da604633bfe5985d1c6d32a399df724c51046044e0de3da72802302230ef9eb58822002302f3ee598b2802302230ef9eb58822002302f3ee598b2802302230ef9eb58822002302f3ee598b2802302230ef9eb58822002302f3ee598b2802302230ef9eb58822084604e6ddb3165104c188c0bc7b568822084604e6ddb3421441302230ef9e15920892e99ee9de3d2baa381a98d1dccfb414470b6634f7336d1547abcc68ee675a13474b6634f35b0e7471b49519cdfc9603431cad31a399df72608aa3756634f35b8e28e2688319cdfc9623208e3699d1cc6f3942140118119877cf1aa208c088c0bd7b862802302270ef9e218a008c08dcbb678822002302f7ee19a208c088c0bd7b862802302270ef9e218a008c08dcbb671545004604eeddb38a22002302f7ee594511042302f7ee594511042302f7ee594511042302f7ee594511042302f7ee592511ac4cf75cedbb67ede2686046733fd386385a30a3b99f69531cad32a3999f6959c4d19219cdfc9623218eb632a399df726488a3356634f35b8eace2689d19cdfc9623531c6d30a399df72e42a8e3699d1cc6f395214011811b877cf1445004604eedd3345118011817bf74c51046044e0de3d5751046044e0de3d5751046044e0de3d5751046044e0de3d5751046044e0de3d5751046044e0de3d5751046044e0de3d575104c188c0bd7baea2088211817bf75c4511042302f7eeb98a22084604eeddb34922684cf76cf6ddb3411c0dcc68e6675a0b71b46046333fd35a1547abcc68ee675a8aa325339af92d87f6667163ba67b3ef9eda9bc58de99ecdbe7b6a6f1637a67b36fbeea9bd59dc98eed9ecbba7f6667163ba67b3ef9e5d14011811b877cf2e8a008c08dcbb671745004604eeddb38b22002302f7eed945118011817bf7eca208c088c0bd7b7651046044e0de3dbb2802302270ef9e5d14011811b877cf2e8a008c08dcbbe71045108c08dcbbe71045108c08dcbbe71045108c08dcbbe71045108c08dcbba7f6667167ba67b7ef9eda9bc59de99eddbe7b6a6f1677a67b76fbeea9bd59dc99eed9edbba7f6667167ba67b7ef9eda9bc59de99eddbe7b6a6f1677a67b76fbeea9bd59dc99eed9edbba7f6667167ba67b7ef9eda9bc59de99eddbe7b4e51046044e0de3da72802302270ef9e5314011811b877cf298a008c08dcbbe71445004604eedd738a22002302f3ee9945140118119877cf2ca208c088c0bc7b661145004604e6dd338b2802302230ef9e594411042302f3ee99451441302230ef9e594411042302f3ee99451441302230ef9ea9bd593c98ee39dcbb676a6f160fa67b0ef7ee99da9bc583e99ec3bd7ba6f666f160bae770ef9ea9bd593c98ee39dcbb676a6f160fa67b0ef7ee99da9bc583e99ec3bd7ba6f666f160bae770ef9ea9bd593c98ee39dcbb676a6f160fa67b0ef7ee991045004604e6dd33218a008c08ccbb67862802302230ef9e19a208c088c0bc7b668822002302f3ee99218a008c08dcbb678822002302f7ee19a208c088c0bd7b862802302270ef9e218a008c08dcbb678822084604eedd334411042302f7ee594511042302f7ee59451104230287eef9cb0f7f0f005c9f6fd1caca0000
4	archive	1795651200000000	99	\\x1f8b08000000000002ffdcd9cd6a23571884e17d2ee3ac65e8fafafcea3ab24a0842c81d2ce2919cee560884b9f7608327218b4cd5b640d8a8a585fd2e0e3ca77efe2bad8f5b3a7efc3a5d9fd3319dd7cbcbf58fe529cf910e69bb3fd6cbf2cfe3f747fb79dd97e7d3794fc71453d427e009e3c7693a7ebc7e4a87f4ebf576dd5ebef3a56d3fef8f2d1dd3fdb77448eb72deeeb774bc3d5e5f0f69f9f3ba9f2ef7e7e5f3c1f3633defd7fbedb42d97cf67d77df9b2a523a6e9909675bdafdbe7272ffbfe76ca313edfafcbef8f65dbbf7dfefef3db9beb97b7fbfb7f948efbfa58be1ed2dbebf9f2fe364dd384a78fd7bffef0af87ff8b368bd1c0448379b42c460b265a98472b62b49989369b47ab62b4cc44cbe6d19a18ad30d18a79b42e46ab4cb46a1e6d88d11a13ad7947cb9318ad33d1ba793488d106136d984713450046043017411645004604301741164500460430174116450046043017411645004604301741164500460430174116450046043017411645004604301741114500460430174111450046043017411145108c08c25c044514413022087311145104c18820cc4550441104238230174151441013b17bfee74b96d19a180d4c34f733ad8bd18289e67ea60d31dacc44333fd3ea2446cb4c34f35b8e0a315a61a299df72d410a355269af92d479dc5688d89667ecb51b318ad33d1cc6f396a11a30d269af92d471545004604eebb671545004604eebb671545004604eebb671545004604eebb671345004604eebb671345004604eebb671345004604eebb671345004604eebb671345004604eebb671345004604eebb671345108c08dc77cf268a201811b8ef9e4d1441302270df3d9b28826044e0be7b76490460764fd8ef9e1d623430d1cccfb41e62b460a2999f697d16a3cd4c34f7332d8bd13213cdfc96a317315a61a299df72f42a46ab4c34f35b8edec4688d89667ecbd1bb18ad33d1cc6f39fa10a30d269af92dc71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604eebbe71045004604e6bb67994411042302f3ddb34ca208821181f9ee59265104c188c07cf72c932882604460be7b9649124130bb67b8ef9e652a623430d1dccfb42a460b269afb99d6c4683313cdfd4ceb62b4cc44cbe6d18618ad30d1bc6f390a26315a65a255f36810a335265a338f1662b4ce44ebe6d16631da60a299df72401401181198ef9e05a208c088c07cf72c1045004604e6bb67812802302230df3d0b4411801181f9ee59208a008c08cc77cf12a208c088c07cf72c218a008c08cc77cf12a208c088c07cf72c218a008c08dc77cf1045108c08dc77cf1045108c08dc77cf1045108c08dc77cf1045108c08dc77cf90443033bbe76cbf7bc610a38189667ea6cd93182d98680667da2f3ffc3d009cb6624481770000
\.


--
-- Data for Name: crawl_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_queue (id, run_id, source) FROM stdin;
69	b077144a320f	early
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
e3943195604d	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":24051712,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94954d731b371286effb3370eeb5fabbd173b39d2dd7268eec75e48d55964a458923891645d21cd296ade27f4f81a413c9c921b90c80414f7fbc781a735f16cbf9e564da97eebe7cea97c3643e2b1d4399acfadba1748a50c693ab7e5895aeb8e198c67acee30265d92ffad16a68dfcd2fbf190eabc9ec62d5569b9d8bd29583c58144817239e9a7e3a174efefcb6c74db97ae2c96938bbe40b999ccb61b65b6be3def97e514caa7d174dd0f7f76fb281bcbf3becf512d5086d5e87651ba32f4cbc9685a60ef6aef61b818b50ae9893aeb7e79763e5fefc2d213710aa027662ea75096a3d9d5568fdbc9ac7484506efbf164d4744928b7a3bbd2696ea00cd7a345bf1520f7150f93afbb17c3f5e472553a8272315fcf762a916c8525dd0db61bbc740a85a2740285ea6e95a533288ca50b284cbb814ba79b0d94fe6e74bb98eee2ac87f5687ad6c26ecfaf8956baa251369b0dfcaef37a397da8f2aabf5bfd4d8d23fa24199f231628d37e76b5badea6f647e907a3836fd5eff6b76f1f54ed3b095b6982dfe73f9b9fedcffc41fa3b60369bcd2994e19bedfbfb72d37f69e9b76a4ea15c8f86ebed0609564151048a10aa92049449d5cc0954a2264a2818ba490d5170a494702670d3ac9266105e435983205d5d2d228008a97a923b107ba6b0720512c974c9a840464a418a08644ae28aa640ceec69352b905bad1eac0a144e1c99614069c82d6e05ca6094ac5e8131d5d8bd4d49d93384089835d809538085082bb13ab0381957b100961466734e600da9941801dc0ac814adc041c96811061c86cc56a502577566c934e054aa246604826c2d635710e2a8eac908a2c44e35884182d5cc6a28483541451607c94a8e9cc9a0685525d202940939c8b1b6a96386879d42f97c3d6fddb85aaefbd61fd3f5ed6c0bc3ee3a68f4f4d3e9d0b89d3fffe9c5cdc5712cdebe1d6e6e9ed2e7971a2f3fbcfb4297cfdefee7e8e8f58f1fc73e8eabf207cbef0b4781a2de1e6d265a4e37b085e681e7f1a75f8ef34abfdebdf9547f7ef3f2ecc5cdd1791c7e9cbd7afb7f5bfc7778a93fe4d1f1cdcdf291e783c50135978d4fdf8ffb35b728db96db43baabe521a61ac1b58a36522ad50c014124b5aa0ee22a82ae0a12e944ca0c5255b456f3a6b4a7a522849a91561288eda9b229d4500b4d34a81956336a056a8e318c188854b512bb016962f5741520430d6dc11ba364952912c8dd591a2d4041d1d06f6d102692551ae59533d35d0d186b0a56a42db93585da67cc868c9898c0a21a6ca90a6c2e812e55811ddd1b650a1c9211c886c0a135481b6c5c2d133d834130c8a9b2040867aa2a0b81a82387a63288b133b524402cb956573190400944720649b49a121a2029e6e684d8184537744c504c0aa6d6484a1e9c61c6ff84d167fdd3f987374fd3e4f5759dfec83fc9e479f0bf0f7ffdf2cb0fe778f5fc334ea7476717878f4812f92b28bf5ef1bc5feabbcfbd9c7d3c1e0e8f67d39ffb5777af572f3ebc7b7531fbdfc5f9d3c98b678777df43c9b285ef74f3edba3cdbffbcdf97fb9316e4a47427cd104f0a9cec4a3869b7f2a6c07716f4d882fe6cc18f2d78534e37fffa6d000d0ea28c46080000
aefe1c3be3b5	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":23990272,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94955b735bc70dc7dffb31f619b570c7e2bcb94ea771e328b17c693d1647435147122ddec2433a9235fcee9d25a54676f290bc706f3800fed81f96f765b55e5e4e677de9eecbe77e3d4c978bd23194e9a69f0fa553847231bdea874de9cac4323d94cd0b9475bfeac79ba17db7bc7c341c36d3c564d356bb838bd295a3d591b40f2ea7fdec6228ddc7fbb218cffbd295d57a3ae90b949be9627f5016dbf979bf2e23289fc7b36d3ffcdeedd36c2e2782138df37181326cc6f355e9cad0afa7e3598107570f1e86c9b829a4671a410fcbb3f3e5f610969e4945067a665e7904653d5e5cedeb319f2e4a470465de5f4cc78bd20942998f6f4b674ddf703d5ef5fb02e483e261fae5b0315c4f2f37a5232893e57671a812c97e83745f5fb2c3e0a5532814a51328540fab2c9d41612c5d40613a0c5c3adbeda0f4b7e3f96a7688b31db6e3d9590bbbbfbf56b4d2158db2dbede0ff75deae674fabbce96f377fb2c6117d925c9c231628b37e71b5b9dea7f69bf4a3f1d1a3fac3f97ef7896a2f1de1419ae0b7f92f96670f77fe24fd0330bbdd6e046578b4fd785f6efabb967e533382723d1eaef70724580545112842a84a12502655332750899a28a160e8263544c19152c299c04db34a9a41780d650d827475b5880022a4ea49ee40ec99c2ca154824d325a30219290529229029892b9a0239b3a7d5ac406eb57ab02a503871648601a521b7b815288351b27a05c65463f7362565cf102260d660274c011622acc4eac0e2645cc502585298cd398135a4526204701390295a818392d1220c380c99ad4a05aeeacc9269c0a95449cc0804d95ac6ae20c451d5931144899d6a108304ab99d550906a828a2c0e92951c399341d1aa4aa40528137290636d53c70c0f1b41f9f57ad9ba71b3def6ad3f66dbf9620fc3e13968f4f4b3d950baf2cbf4399fe88bf7767bf7e37afa3ddf8edf8f731df3373fc9dd843e9ddd4cee5ebdc09793f21bcb1f0bd70245a3fdb4995819ed600fcd13cf179fdf7cc82bfd727bf2b9fe78f2eaec5f376fcfe3f897c54fefdedbeae5f04abfcbb71f6e6ed65f793e5a1d51f3fbf8a0b5f161cd5a4687967b80f4a0e529a61ac1b58a36522ad50c014124b5aa0ee22a82ae0a12e944ca0c5255b456f356694f4b45083523ad2410fb5b6553a8a1169a685033ac66d40ad41c63183110a96a257603d2c4eae92a40861ada823746c92a532490bbb3345a8082a2a1dfda204c24ab34ca2b67a6bb1a30861b9ab302634dc18ab487b8a650f3c06cc88889092caac196aac0e612e85215d8d1bd01a7c0a135481b6c5c2d133d834130c8a9b2040867aa2a0b81a82387a63288b133b5c820965cabab1848a004223983245a4d090d90147373426c8ca21b3a26282605536b24250fce30e3bfc2e83ffae7cb4f27cfd3e4e7eb3afb37ff20d317df07fffdf83f77df9de3d58b5f71367b7b3639fe8a24913f82f2bfeb58bebdfbe75a5fd6f727d75fdedcbcfb74357b7dfcf387d73f506c3fbc967a37eb8fdfc9b75032efe11bed1e9fcbb3873fef8fe5feb405392ddd6933c4d302a70709a7a523da15f8c682beb6e0df5bf0d716b22ba3dddffe37003cbdcf8646080000
aace719f15a8	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":23990272,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94955b77134712c7dff763f4732d74ddabe62dc026408821ac139683757c647b6c6bad5b349263f0d177cf69492426e4217999ee9eaea9cbbf7fd5735f96abc5e564da97eebedcf6ab61b298978ea04cd6fd6c289d54281793ab7e5897aef43da9ba8ec90a9455bfecc7eba17db7b8fc6c38ac27f3f3755b6df72e4a571e2f1f63142897937e7a3194eec37d998f677de9ca723539ef0b949bc97cb751e69bd959bf2a2328b7e3e9a61fbe76fb209b0c161409ae05cab01ecf96a52b43bf9a8ca7050eae0e1e86f371ab101f49a21c96a7678bcd3e2c3ee2f4047ca49e3182b21acfaf767acc26f3d2214199f51793f1bc748c5066e3bbd2296ea10cd7e365bf13200f150f934ffb17c3f5e4725d3a8472bed8ccf72aa1ec8445dd0f563a81825e3a8682b15f65e9140ad5d23914c2fd40a5b3ed164a7f379e2da7fb009b61339e9eb678bb836b6a95ae702ddbed167e1778b39a3e9477dddfadffa6b8ee7d225f9cd526eeb49f5fadaf77a9fd51f3e3f1e3cf65eff7776f1f946ba5c3ba2f8deb9ff39f2f4e0f87fd20fd3d29dbed760465f86cfbe1bedcf41f5bfaad9a1194ebf170bddb40aec195a502ba330627026662a81a82b047567601ada61cce025631d98d104c25835315dcc285c411d2c444dd1d102b86259a0192653209052073a6717a002a0a3a4aad802ac8265505d0882c3532004d23cc4904d00dc9335d01532bb5b801984e95332c806a8a92599ba290a53322108993614d0662c41a4862406ca814ac0ec4c9446a9440e21c98d51da81590c912408e4955dd15c8b512697000851811672a500a06b22a0257d296b1093092875852051624c37024602751d570010ee52a95d88033d02a651248d510f6540721ace46835dad46abab98ea0fc7abd686db85e6dfad618d3cd6cbe83617f0f347afae974285df9dfd99bd7afdf7dffed275fbea65fa63fc48ff6e6788aeff8e872a5fcf2c973b9d5f5d5cfb3f207cb1f0a658122d11e6dc656465bd841f3c0f3c5ed7fdfe7957cba7b7b1b3fbc7d75faddcdf1991ffd327ffdd3cfba7c31bc926779fcfee666f585e7c6a5176823db613cac49ca68df720748f7b53cc454dc2982a5911218e90c5c2b8a8618b009733511604f431422e0109608b5a6b4a5a6547051450964f0dda9920a848bba645588748df408c0e6b8ba2201a288049229a0640d4b1306d42a2e2d7863143508dbdd6766c48d1640476fe8b7367065cee0467950669a89025537ad6a244035926b54dc411cc9d83c1069a55ab32610ed12af5a8158c4495304488dbd1a870059356bec09904b384ae38e4233aba5137075340c6207a64c11214660b14a2e2904ac64842d09604d8a306105ceaa91ece2c0c96a6a586b63b49a56ab0952139db03592a039a5abd23f61f449ffcde2ff6fbf49e537d7317d49dff3e4e973a77fc7d1bb8fcfceead5d35febf4f8f4fce80b9298ff0acad3c95b9e7d773cfbf8449ebf7cf6e2dd8fafbe5d2f9e5ede4decf8fde5fbb09fa6ff79313d7af91594843bf846dbcfd7e5e9e1affda1dc9fb42027a53b6986f5a4c0c9be8493d2216d0bfcc902bfb4e0af2de84b0bd996d1f65fbf0d004c19dafc3f080000
509c870c3959	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_under_bytes":23990272,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true}	0	0	0	event=stats status.200=41 status.404=1\n		\\x1f8b08000000000002ff94954b731b470ec7effb3170c6da8d77636e4994c49bb59d2d45512a6bb15423692471c587cc216dd92a7ef7ad26e9447672484efdc200f8a37f987e84fbd5f27a3a1ba07b8477c36a9c2e17d031c2743dcc47e8b4205c4d6f86710d1d64f51a36d4e11a1056c3fdd0afc7f6ddf2fa93e1b89e2e2ed76db5ddbb800e9edf3f270284ebe930bb1aa17bf3088b7e3e4007f7abe9e5000877d3c5ee00169bf9c5b08209c2bb7eb619c63fba7d928d6b192e937a094018d7fdfc1e3a1887d5b49f011e5c1d3c8c977d5348cfac181d96e717cbcd3e2c3d5332a4679644138455bfb8d995633e5d404782301faea6fd023a618479ff009df11661bcedef879dfe3c081ea71ff71be3edf47a0d1d215c2e378b7d9148771b64bbf29243a70814d00902d5fd2aa133042ed00502d37e60e862bb45181efaf9fd6c1f60336efad9798bb7bbb7562ce88015b6db2dfe56dfcd6af6b4baebe161fd176b1b3124c9d5452980301b1637ebdb5d6abf6b7ede3fff247b7fbedb7d22d7a1a3b29726e5cbfc17cbf3c35d3f497f0fca76bb9d208c9f6cdf3cc2ddf0a1a5dfd44c106efbf176774052aa14d18214215425092993aa9913aa44cd22a168c54d6a88a2174a09674237cd2a6986e135943508d3d5d52202890a554f724762cf1456ae4822992e1915c94829484b413225712da648ceec69352b925bad1eac8a144e1c99614869855bdc8a94c1455a4321975463f7362565cf102264d660a792822c44a512ab238b9371150b64496136e744d6904a5922909b804cd18a1c945c2cc290c30ab355a9c8559d59320d39952a8919a114b696b12b0a7154f5e482a2c44e35885182d5cc6a284a35295a581c252b79e14c462d5655222d50990a0779a96dea25c3c32608ef6f97ad0bd7abcdd01a63b6992f7630ec7f038d9e61361ba18387b7757af9fec7f5e5abe3faf2e8dbd16a267dfbdddddde977c7c7c3ed6cea3ffdfcf0ead509fccef21b9002089a80606d2601932deea079e2f9eadd4fbfe68d7e7c387e575f1dbf3cfffeeee4225ebf5dfcf8f3a9ddff6b7ca94779f2ebddddea33cf8dcb006ca3f8613cac5961b26fb903a47b2d4f31d508ae55b49152a966084a29a456d5515c458aaba2443a9132a35415add5bc55dad3520b5abb46adac186a465a493076f7cba658432d348b61cdb09a512b520b51c2889148552bb11b9266a99eae826445435b1a8d56b2ca1489e4ee2c8d1ba4a0684dd01aa27266baab2197702be6acc8a5a6945a68c7704da1f619b3152e254b22f32edb62055954832d5591cd258a4b55642fee0d3d450ead41dab0e36a99c53318a50439559640e14c55652114f5c2a1a98c62ec4c2d09144baed5550c258bd594d040493137a7521aa2c5ad7849d492144cad8f943c38c38cff0ea25f0f5f2dff77fcd50f69f29fdb3afb81ff2ddfbc08fe677dfdcb87a38b72f3cdfb323b39bf7cfd39a2f2674cf28bafafefd68bb7cb9bcdc9f7c7472fe2e5d12ffdcda9fff7f4b40ee5f5473efe70d45f5fccbe6492cb8ebdc9f6d3dff2fcf066bf81c7b316e40cbab36658ce00cff612ceda83b605fcc2823eb7d03f5af0e716b685c9f61fff1f00e5cb26853d080000
cee0d1f9a250	{"nulls":{"price":0}}	0	0	0			\N
e159792c29ce	{"nulls":{"price":0}}	0	0	0			\N
39c920b35928	{"nulls":{"price":0}}	0	0	0			\N
8ee9dde9d43f	{"nulls":{"price":0}}	0	0	0			\N
eed9f9473c59	{"nulls":{"price":0}}	0	0	0			\N
89ae4e58373b	{"nulls":{"price":0}}	0	0	0			\N
1e770b2dc6de	{"nulls":{"price":0}}	0	0	0			\N
c27286d83293	{"nulls":{"price":0}}	0	0	0			\N
0c61561b4dfa	{"nulls":{"price":0}}	0	0	0			\N
9fb179beedce	{"nulls":{"price":0}}	0	0	0			\N
cb3c816d3af2	{"nulls":{"price":0}}	0	0	0			\N
bc13ccba2ac3	{"nulls":{"price":0}}	0	0	0			\N
c78efa2895e6	{"nulls":{"price":0}}	0	0	0			\N
c867b9c0bdc3	{"nulls":{"price":0}}	0	0	0			\N
6427e16e2b3e	{"nulls":{"price":0}}	0	0	0			\N
07e071709008	{"nulls":{"price":0}}	0	0	0			\N
c6c519ded6d1	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":24219648,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
da017c97cb84	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":24023040,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
b29e0a907c76	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":23990272,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
3f9e1328981d	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_under_bytes":23990272,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n		\N
1704c8fae15d	{"nulls":{"price":0}}	0	0	0			\N
a32a19bced53	{"nulls":{"price":0}}	0	1	0			\N
628b5615f986	{"nulls":{"price":20}}	0	0	0			\N
b1ce6d861b1d	{"nulls":{"price":20}}	0	0	0		[{"rule":"volume","field":""}]	\N
\.


--
-- Data for Name: crawl_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_runs (run_id, source, started_at, finished_at, status, items, errors, http_429) FROM stdin;
archive-531	archive	2026-11-23 03:00:00+00	2026-11-23 03:00:00+00	ok	100	\N	\N
archive-532	archive	2026-11-23 04:00:00+00	2026-11-23 04:00:00+00	ok	100	\N	\N
archive-533	archive	2026-11-23 05:00:00+00	2026-11-23 05:00:00+00	ok	100	\N	\N
archive-534	archive	2026-11-23 06:00:00+00	2026-11-23 06:00:00+00	ok	100	\N	\N
archive-535	archive	2026-11-23 07:00:00+00	2026-11-23 07:00:00+00	ok	100	\N	\N
archive-536	archive	2026-11-23 08:00:00+00	2026-11-23 08:00:00+00	ok	100	\N	\N
archive-537	archive	2026-11-23 09:00:00+00	2026-11-23 09:00:00+00	ok	100	\N	\N
archive-538	archive	2026-11-23 10:00:00+00	2026-11-23 10:00:00+00	ok	100	\N	\N
archive-539	archive	2026-11-23 11:00:00+00	2026-11-23 11:00:00+00	ok	100	\N	\N
archive-540	archive	2026-11-23 12:00:00+00	2026-11-23 12:00:00+00	ok	100	\N	\N
archive-541	archive	2026-11-23 13:00:00+00	2026-11-23 13:00:00+00	ok	100	\N	\N
archive-542	archive	2026-11-23 14:00:00+00	2026-11-23 14:00:00+00	ok	100	\N	\N
archive-543	archive	2026-11-23 15:00:00+00	2026-11-23 15:00:00+00	ok	100	\N	\N
archive-544	archive	2026-11-23 16:00:00+00	2026-11-23 16:00:00+00	ok	100	\N	\N
archive-545	archive	2026-11-23 17:00:00+00	2026-11-23 17:00:00+00	ok	100	\N	\N
archive-546	archive	2026-11-23 18:00:00+00	2026-11-23 18:00:00+00	ok	100	\N	\N
archive-547	archive	2026-11-23 19:00:00+00	2026-11-23 19:00:00+00	ok	100	\N	\N
archive-548	archive	2026-11-23 20:00:00+00	2026-11-23 20:00:00+00	ok	100	\N	\N
archive-549	archive	2026-11-23 21:00:00+00	2026-11-23 21:00:00+00	ok	100	\N	\N
archive-550	archive	2026-11-23 22:00:00+00	2026-11-23 22:00:00+00	ok	100	\N	\N
archive-551	archive	2026-11-23 23:00:00+00	2026-11-23 23:00:00+00	ok	100	\N	\N
archive-552	archive	2026-11-24 00:00:00+00	2026-11-24 00:00:00+00	ok	100	\N	\N
archive-553	archive	2026-11-24 01:00:00+00	2026-11-24 01:00:00+00	ok	100	\N	\N
archive-554	archive	2026-11-24 02:00:00+00	2026-11-24 02:00:00+00	ok	100	\N	\N
archive-555	archive	2026-11-24 03:00:00+00	2026-11-24 03:00:00+00	ok	100	\N	\N
archive-556	archive	2026-11-24 04:00:00+00	2026-11-24 04:00:00+00	ok	100	\N	\N
archive-557	archive	2026-11-24 05:00:00+00	2026-11-24 05:00:00+00	ok	100	\N	\N
archive-558	archive	2026-11-24 06:00:00+00	2026-11-24 06:00:00+00	ok	100	\N	\N
archive-559	archive	2026-11-24 07:00:00+00	2026-11-24 07:00:00+00	ok	100	\N	\N
archive-kept	archive	2026-12-31 21:56:58.067998+00	2026-12-31 21:56:58.067998+00	ok	100	\N	\N
e3943195604d	catalog	2026-12-31 21:56:58.087018+00	2026-12-31 21:56:58.107328+00	ok	40	0	0
aefe1c3be3b5	catalog	2026-12-31 21:56:58.145811+00	2026-12-31 21:56:58.166475+00	ok	40	0	0
aace719f15a8	catalog	2026-12-31 21:56:58.194367+00	2026-12-31 21:56:58.216048+00	ok	40	0	0
509c870c3959	catalog	2026-12-31 21:56:58.244952+00	2026-12-31 21:56:58.266263+00	ok	40	0	0
cee0d1f9a250	acked	2026-12-31 21:56:58.286522+00	2026-12-31 21:56:58.286522+00	ok	100	\N	\N
e159792c29ce	acked	2026-12-31 21:56:58.302632+00	2026-12-31 21:56:58.302632+00	ok	100	\N	\N
39c920b35928	acked	2026-12-31 21:56:58.318076+00	2026-12-31 21:56:58.318076+00	ok	100	\N	\N
8ee9dde9d43f	acked	2026-12-31 21:56:58.334965+00	2026-12-31 21:56:58.334965+00	ok	100	\N	\N
eed9f9473c59	early	2026-12-31 21:56:58.351457+00	2026-12-31 21:56:58.351457+00	ok	100	\N	\N
89ae4e58373b	early	2026-12-31 21:56:58.367805+00	2026-12-31 21:56:58.367805+00	ok	100	\N	\N
1e770b2dc6de	early	2026-12-31 21:56:58.384268+00	2026-12-31 21:56:58.384268+00	ok	100	\N	\N
c27286d83293	early	2026-12-31 21:56:58.400197+00	2026-12-31 21:56:58.400197+00	ok	100	\N	\N
0c61561b4dfa	whole	2026-12-31 21:56:58.416312+00	2026-12-31 21:56:58.416312+00	ok	100	\N	\N
9fb179beedce	whole	2026-12-31 21:56:58.433341+00	2026-12-31 21:56:58.433341+00	ok	100	\N	\N
cb3c816d3af2	whole	2026-12-31 21:56:58.449887+00	2026-12-31 21:56:58.449887+00	ok	100	\N	\N
bc13ccba2ac3	whole	2026-12-31 21:56:58.466208+00	2026-12-31 21:56:58.466208+00	ok	100	\N	\N
c78efa2895e6	partly	2026-12-31 21:56:58.482269+00	2026-12-31 21:56:58.482269+00	ok	100	\N	\N
c867b9c0bdc3	partly	2026-12-31 21:56:58.49806+00	2026-12-31 21:56:58.49806+00	ok	100	\N	\N
6427e16e2b3e	partly	2026-12-31 21:56:58.514106+00	2026-12-31 21:56:58.514106+00	ok	100	\N	\N
07e071709008	partly	2026-12-31 21:56:58.530026+00	2026-12-31 21:56:58.530026+00	ok	100	\N	\N
c8483578b298	proxy-a	2026-12-31 21:56:58.54617+00	2026-12-31 21:56:58.54617+00	ok	100	\N	\N
45b0d79eab53	proxy-b	2026-12-31 21:56:58.561082+00	2026-12-31 21:56:58.561082+00	ok	100	\N	\N
053d3fecf057	held	2026-12-31 21:56:58.575972+00	2026-12-31 21:56:58.575972+00	ok	100	\N	\N
4ad34f74a51a	waiting	2026-12-31 21:56:58.590793+00	2026-12-31 21:56:58.590793+00	ok	100	\N	\N
c6c519ded6d1	proxy-a	2026-12-31 21:56:58.733424+00	2026-12-31 21:56:58.740095+00	failed	\N	\N	\N
da017c97cb84	proxy-a	2026-12-31 21:56:58.760293+00	2026-12-31 21:56:58.767424+00	failed	\N	\N	\N
b29e0a907c76	proxy-b	2026-12-31 21:56:58.782747+00	2026-12-31 21:56:58.787919+00	failed	\N	\N	\N
3f9e1328981d	proxy-b	2026-12-31 21:56:58.804297+00	2026-12-31 21:56:58.809742+00	failed	\N	\N	\N
0cbe0ea1c23f	acked	2026-12-31 21:56:58.838336+00	2026-12-31 21:56:58.838336+00	ok	0	\N	\N
cdfdc1473a95	held	2026-12-31 21:56:58.853363+00	2026-12-31 21:56:58.853363+00	ok	0	\N	\N
1704c8fae15d	whole	2026-12-31 21:56:58.880989+00	2026-12-31 21:56:58.880989+00	ok	40	\N	\N
a32a19bced53	whole	2026-12-31 21:56:58.893293+00	2026-12-31 21:56:58.893293+00	ok	40	\N	\N
628b5615f986	partly	2026-12-31 21:56:58.907533+00	2026-12-31 21:56:58.907533+00	ok	40	\N	\N
b1ce6d861b1d	partly	2026-12-31 21:56:58.92404+00	2026-12-31 21:56:58.92404+00	ok	40	\N	\N
f2b455fdde0c	proxy-a	2026-12-31 21:57:00.227403+00	2026-12-31 21:57:00.227403+00	ok	100	\N	\N
6ad9a571702d	waiting	2026-12-31 21:57:00.274739+00	2026-12-31 21:57:00.274739+00	ok	0	\N	\N
b077144a320f	early	2026-12-31 21:57:00.35061+00	2026-12-31 21:57:00.35061+00	ok	0	\N	\N
live-1	live	2026-12-31 21:57:00.399317+00	\N	running	\N	\N	\N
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
60285f2a7715	held	example	1798754218826862	4952354218826862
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
acked	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":5,"through":"2026-12-31T21:56:58.838336Z","last":{"run_id":"0cbe0ea1c23f","at":"2026-12-31T21:56:58.838336Z","items":0},"last_ok":{"run_id":"0cbe0ea1c23f","at":"2026-12-31T21:56:58.838336Z","items":0},"last_good":{"run_id":"8ee9dde9d43f","at":"2026-12-31T21:56:58.334965Z","items":100},"usual_items":100,"trend":[100,100,100,100,0],"keep_from":"2026-12-31T21:56:58Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 4 good runs to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"0cbe0ea1c23f","since":"2026-12-31T21:56:58.838336Z","since_run_id":"0cbe0ea1c23f","fired_at":"2026-12-31T21:56:58.838336Z"}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"0cbe0ea1c23f"}]}
archive	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":561,"through":"2026-12-31T21:56:58.067998Z","last":{"run_id":"archive-kept","at":"2026-12-31T21:56:58.067998Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2026-12-31T21:56:58.067998Z","items":100},"usual_items":100,"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100],"keep_from":"2026-11-23T03:00:00Z","rhythm":{"usual":3600000000000,"long":3600000000000,"limit":6300000000000},"habits":{"blocked_limit":0.9}}
catalog	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"through":"2026-12-31T21:56:58.266263Z","last":{"run_id":"509c870c3959","at":"2026-12-31T21:56:58.266263Z","took":21311000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"509c870c3959","at":"2026-12-31T21:56:58.266263Z","took":21311000,"items":40,"http_429":0,"host":"scraper-host"},"usual_items":40,"trend":[40,40,40,40],"keep_from":"2026-12-31T21:56:58Z","habits":{"mix":{"moved":0.02381},"mix_known":true,"blocked_limit":0.05,"first_item":1000000000}}
early	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":4,"through":"2026-12-31T21:56:58.400197Z","last":{"run_id":"c27286d83293","at":"2026-12-31T21:56:58.400197Z","items":100},"last_ok":{"run_id":"c27286d83293","at":"2026-12-31T21:56:58.400197Z","items":100},"usual_items":100,"trend":[100,100,100,100],"keep_from":"2026-12-31T21:56:58Z","habits":{"blocked_limit":0.9}}
held	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"through":"2026-12-31T21:56:58.853363Z","last":{"run_id":"cdfdc1473a95","at":"2026-12-31T21:56:58.853363Z","items":0},"last_ok":{"run_id":"cdfdc1473a95","at":"2026-12-31T21:56:58.853363Z","items":0},"last_good":{"run_id":"053d3fecf057","at":"2026-12-31T21:56:58.575972Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2026-12-31T21:56:58Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"cdfdc1473a95","since":"2026-12-31T21:56:58.853363Z","since_run_id":"cdfdc1473a95","fired_at":"2026-12-31T21:56:58.853363Z"}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"cdfdc1473a95"}]}
partly	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"through":"2026-12-31T21:56:58.92404Z","last":{"run_id":"b1ce6d861b1d","at":"2026-12-31T21:56:58.92404Z","items":40},"last_ok":{"run_id":"b1ce6d861b1d","at":"2026-12-31T21:56:58.92404Z","items":40},"last_good":{"run_id":"07e071709008","at":"2026-12-31T21:56:58.530026Z","items":100},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2026-12-31T21:56:58Z","trouble":[{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"b1ce6d861b1d","since":"2026-12-31T21:56:58.907533Z","since_run_id":"628b5615f986","fired_at":"2026-12-31T21:56:58.92404Z"}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"null_share","field":"price","run_id":"b1ce6d861b1d"}]}
proxy-a	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"through":"2026-12-31T21:57:00.227403Z","last":{"run_id":"f2b455fdde0c","at":"2026-12-31T21:57:00.227403Z","items":100},"last_ok":{"run_id":"f2b455fdde0c","at":"2026-12-31T21:57:00.227403Z","items":100},"usual_items":100,"trend":[100,100],"keep_from":"2026-12-31T21:56:58Z","habits":{"blocked_limit":0.9},"crashes":["2026-12-31T21:56:58.733424Z","2026-12-31T21:56:58.760293Z"]}
proxy-b	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":3,"through":"2026-12-31T21:56:58.809742Z","last":{"run_id":"3f9e1328981d","at":"2026-12-31T21:56:58.809742Z","took":5445000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"45b0d79eab53","at":"2026-12-31T21:56:58.561082Z","items":100},"usual_items":100,"trend":[100],"keep_from":"2026-12-31T21:56:58Z","trouble":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"3f9e1328981d","since":"2026-12-31T21:56:58.787919Z","since_run_id":"b29e0a907c76","fired_at":"2026-12-31T21:56:58.809742Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"habits":{"blocked_limit":0.9},"crashes":["2026-12-31T21:56:58.782747Z","2026-12-31T21:56:58.804297Z"]}
waiting	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"through":"2026-12-31T21:57:00.274739Z","last":{"run_id":"6ad9a571702d","at":"2026-12-31T21:57:00.274739Z","items":0},"last_ok":{"run_id":"6ad9a571702d","at":"2026-12-31T21:57:00.274739Z","items":0},"last_good":{"run_id":"4ad34f74a51a","at":"2026-12-31T21:56:58.590793Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2026-12-31T21:56:58Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":20,"message":"0 items; expected at least 20 (20% of the median 100).","title":"volume collapsed","severity":"critical","learned":"With only 1 good run to go by, the limit is a loose one.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"6ad9a571702d","since":"2026-12-31T21:57:00.274739Z","since_run_id":"6ad9a571702d","fired_at":"2026-12-31T21:57:00.274739Z"}],"habits":{"blocked_limit":0.9},"offers":[{"rule":"volume","field":"","run_id":"6ad9a571702d"}]}
whole	{"version":"10.m6j5ry2or5fg","first_seen":"2026-12-31T21:56:58.623646Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"through":"2026-12-31T21:56:58.893293Z","last":{"run_id":"a32a19bced53","at":"2026-12-31T21:56:58.893293Z","items":40},"last_ok":{"run_id":"a32a19bced53","at":"2026-12-31T21:56:58.893293Z","items":40},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2026-12-31T21:56:58Z","habits":{"blocked_limit":0.9}}
\.


--
-- Data for Name: crawl_threads; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_threads (alert_id, channel, ref) FROM stdin;
df4e7d4b1321	webhook\n3cf2c9d55db1\n1798754218944320	{"told_at":"2026-12-31T21:56:58.94432Z","severity":"critical"}
a8f1b78826c0	webhook\n3cf2c9d55db1\n1798754218944320	{"told_at":"2026-12-31T21:56:58.94432Z","severity":"critical"}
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

SELECT pg_catalog.setval('public.crawl_outbox_id_seq', 9, true);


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


