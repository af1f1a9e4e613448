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
-- Name: crawl_alerts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_alerts (
    id text NOT NULL,
    source text NOT NULL,
    opened_at bigint NOT NULL,
    closed_at bigint NOT NULL,
    acked_at bigint DEFAULT 0 NOT NULL,
    body text NOT NULL
);


--
-- Name: crawl_baselines; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.crawl_baselines (
    source text NOT NULL,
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
    stopped_pulse bigint DEFAULT 0 NOT NULL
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
    body text NOT NULL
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
    output text DEFAULT ''::text NOT NULL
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
-- Name: crawl_outbox id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_outbox ALTER COLUMN id SET DEFAULT nextval('public.crawl_outbox_id_seq'::regclass);


--
-- Name: crawl_queue id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_queue ALTER COLUMN id SET DEFAULT nextval('public.crawl_queue_id_seq'::regclass);


--
-- Data for Name: crawl_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_alerts (id, source, opened_at, closed_at, acked_at, body) FROM stdin;
5324744302d2	shop	1798196154766502	1798196154855692	0	{"id":"5324744302d2","source":"shop","rule":"volume","field":"","state":"ok","value":0,"threshold":500,"message":"0 items; expected at least 500 (50% of the median 1,000).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-4","since":"2026-12-25T10:55:54.766502Z","opened_at":"2026-12-25T10:55:54.766502Z","closed_at":"2026-12-25T10:55:54.855692Z","closed_by":"accepted","ending":"100 items; expected at least 50 (50% of the median 100).","heard":["webhook"],"announced_at":"2026-12-25T10:55:54.816929Z","told_at":"2026-12-25T10:55:54.933712Z"}
3d8a067e5d61	shop	1798196155013757	0	1798196155112673	{"id":"3d8a067e5d61","source":"shop","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-6","since":"2026-12-25T10:55:55.013757Z","opened_at":"2026-12-25T10:55:55.013757Z","heard":["webhook"],"announced_at":"2026-12-25T10:55:55.06946Z","told_at":"2026-12-25T10:55:55.06946Z"}
2c5fdf3e1734	queued	1798196155259058	0	0	{"id":"2c5fdf3e1734","source":"queued","rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"bea9258e7be2","since":"2026-12-25T10:55:55.259058Z","opened_at":"2026-12-25T10:55:55.259058Z","heard":["webhook"],"announced_at":"2026-12-25T10:55:55.297384Z","told_at":"2026-12-25T10:55:55.297384Z"}
e50d60aea1bb		1798196155297384	0	0	{"id":"e50d60aea1bb","source":"","rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2026-12-25 10:55 UTC; the last error was: HTTP 404 no_service.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert.","opened_at":"2026-12-25T10:55:55.297384Z"}
\.


--
-- Data for Name: crawl_baselines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_baselines (source, memory) FROM stdin;
shop	{"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"shop-6"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"shop-6"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-6","since":"2026-12-25T10:55:55.013757Z","failures":1,"recent":1,"probation":10,"relapses":1,"loss":1},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"shop-6"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"shop-5"}],"reported":{"error_rate:":true,"http_429:":true,"volume:":true},"volume":{"good":[100,100,100,100],"samples":[{"t":1798196154,"m":1,"e":1},{"t":1798196154,"m":1,"e":1},{"t":1798196154,"m":1,"e":1},{"t":1798196154,"m":1,"e":1}],"days":[{"d":20812,"m":100}],"times":{"starts":[1798196154],"count":4},"off":{"off":[0],"off_since":1798196155},"empties":{"found":4,"last_found":1798196154,"waits":[0,0,0]}},"fields":{"price":{"good":[0,0,0,0],"starts":[1798196154],"count":4}},"gaps":{"first":1798196154,"waits":{"good":[0,0,0,0,0],"starts":[1798196154],"count":5}}}
failing	{"findings":[{"rule":"failed","field":"","state":"pending","value":1,"threshold":null,"message":"The latest run failed.","title":"runs are failing","severity":"critical","advice":"Read the run's output with crawl-checker show, and fix the cause.","run_id":"10a7ccf962e9","failures":1,"recent":1}],"reported":{},"fields":{}}
own	{"findings":null,"reported":{},"fields":{}}
queued	{"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"bea9258e7be2"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"bea9258e7be2"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"bea9258e7be2","since":"2026-12-25T10:55:55.259058Z","failures":1,"recent":1,"loss":1},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"bea9258e7be2"}],"reported":{"volume:":true},"volume":{"off":{"off":[0],"off_since":1798196155}},"fields":{},"gaps":{"first":1798196155}}
wrapped	{"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"572bceee5f32"},{"rule":"http_429","field":"","state":"ok","value":0,"threshold":0,"message":"0 responses with status 429 in 1 request; the limit is 0.","run_id":"572bceee5f32"},{"rule":"volume","field":"","state":"ok","value":2,"threshold":0,"message":"2 items.","run_id":"572bceee5f32"},{"rule":"error_rate","field":"","state":"ok","value":0,"threshold":0.05,"message":"0 errors for 2 items is 0%; the limit is 5%.","run_id":"572bceee5f32"},{"rule":"null_share","field":"price","state":"ok","value":0.5,"threshold":null,"message":"price missing in 1 of 2 items (50%).","run_id":"572bceee5f32"},{"rule":"null_share","field":"url","state":"ok","value":0,"threshold":null,"message":"url missing in 0 of 2 items (0%).","run_id":"572bceee5f32"},{"rule":"duration","field":"","state":"ok","value":0.017363,"threshold":null,"message":"The run took 17ms.","run_id":"572bceee5f32"}],"reported":{"duration:":true,"error_rate:":true,"http_429:":true,"volume:":true},"volume":{"good":[2],"samples":[{"t":1798196155,"m":1,"e":1}],"days":[{"d":20812,"m":2}],"times":{"starts":[1798196155],"count":1},"empties":{"found":1,"last_found":1798196155}},"fields":{"price":{"good":[0.5],"starts":[1798196155],"count":1},"url":{"good":[0],"starts":[1798196155],"count":1}},"durations":{"good":[0.0174],"starts":[1798196155],"count":1},"gaps":{"first":1798196155}}
\.


--
-- Data for Name: crawl_heartbeats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_heartbeats (source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse) FROM stdin;
wrapped	572bceee5f32	listing	first	2026-12-25 10:55:55.154386+00	1798196155154386	0	0
own		complete		2026-12-25 10:55:55.208727+00	1798196155208727	0	0
\.


--
-- Data for Name: crawl_judged; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_judged (run_id, source, at) FROM stdin;
shop-1	shop	1798196154665901
shop-2	shop	1798196154708895
shop-3	shop	1798196154733660
shop-4	shop	1798196154766502
shop-5	shop	1798196154855692
backfill	shop	1798196154981423
shop-6	shop	1798196155013757
10a7ccf962e9	failing	1798196155186222
bea9258e7be2	queued	1798196155259058
572bceee5f32	wrapped	1798196155166527
\.


--
-- Data for Name: crawl_meta; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_meta (name, value) FROM stdin;
leader	"88af251a3c66"
last_pass	{"at":"2026-12-25T10:55:55.317318Z","complete_at":"2026-12-25T10:55:55.090011Z","took_ns":20098891,"error":"1 message could not be delivered and will be tried again; channel webhook: HTTP 404 no_service","ping":"not configured"}
pruned_at	"2026-12-25T10:55:54.836593Z"
\.


--
-- Data for Name: crawl_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_outbox (id, event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, body) FROM stdin;
1	7e1032c5f9d8	webhook	shop	5324744302d2	1798196154816929	1798196154816929	sent	1		{"source":"shop","events":[{"id":"7e1032c5f9d8","kind":"fired","alert":{"id":"5324744302d2","source":"shop","rule":"volume","field":"","state":"firing","value":0,"threshold":500,"message":"0 items; expected at least 500 (50% of the median 1,000).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-4","since":"2026-12-25T10:55:54.766502Z","opened_at":"2026-12-25T10:55:54.766502Z","heard":["webhook"],"announced_at":"2026-12-25T10:55:54.816929Z","told_at":"2026-12-25T10:55:54.816929Z"},"run":"Run shop-4 finished at 2026-12-25 10:55 UTC."}],"trend":[1000,1000,1000,0],"last_good":{"run_id":"shop-3","at":"2026-12-25T10:55:54.73366Z","items":1000,"http_429":0}}
2	10c443872f16	webhook	shop	5324744302d2	1798196154933712	1798196154933712	sent	1		{"source":"shop","events":[{"id":"10c443872f16","kind":"closed","alert":{"id":"5324744302d2","source":"shop","rule":"volume","field":"","state":"ok","value":0,"threshold":500,"message":"0 items; expected at least 500 (50% of the median 1,000).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-4","since":"2026-12-25T10:55:54.766502Z","opened_at":"2026-12-25T10:55:54.766502Z","closed_at":"2026-12-25T10:55:54.855692Z","closed_by":"accepted","ending":"100 items; expected at least 50 (50% of the median 100).","heard":["webhook"],"announced_at":"2026-12-25T10:55:54.816929Z","told_at":"2026-12-25T10:55:54.933712Z"}}],"trend":[1000,1000,1000,0,100],"last_good":{"run_id":"shop-5","at":"2026-12-25T10:55:54.855692Z","items":100}}
3	cc2a4989a078	webhook	shop	3d8a067e5d61	1798196155069460	1798196155069460	sent	1		{"source":"shop","events":[{"id":"cc2a4989a078","kind":"fired","alert":{"id":"3d8a067e5d61","source":"shop","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-6","since":"2026-12-25T10:55:55.013757Z","opened_at":"2026-12-25T10:55:55.013757Z","heard":["webhook"],"announced_at":"2026-12-25T10:55:55.06946Z","told_at":"2026-12-25T10:55:55.06946Z"},"run":"Run shop-6 finished at 2026-12-25 10:55 UTC."}],"trend":[1000,1000,1000,0,100,0],"last_good":{"run_id":"shop-5","at":"2026-12-25T10:55:54.855692Z","items":100}}
4	98769577bfdb	webhook	queued	2c5fdf3e1734	1798196155297384	0		1	HTTP 404 no_service	{"source":"queued","events":[{"id":"98769577bfdb","kind":"fired","alert":{"id":"2c5fdf3e1734","source":"queued","rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"bea9258e7be2","since":"2026-12-25T10:55:55.259058Z","opened_at":"2026-12-25T10:55:55.259058Z","heard":["webhook"],"announced_at":"2026-12-25T10:55:55.297384Z","told_at":"2026-12-25T10:55:55.297384Z"},"run":"Run bea9258e7be2 finished at 2026-12-25 10:55 UTC."}],"trend":[0]}
\.


--
-- Data for Name: crawl_phases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_phases (run_id, since, phase) FROM stdin;
572bceee5f32	1798196155154386	listing
\.


--
-- Data for Name: crawl_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_queue (id, run_id, source) FROM stdin;
12	c9805bfa3322	unjudged
\.


--
-- Data for Name: crawl_run_details; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_run_details (run_id, detail, is_excluded, is_accepted, presumed, output) FROM stdin;
shop-1	{"requests":1010,"nulls":{"price":5}}	0	0	0	
shop-2	{"requests":1010,"nulls":{"price":5}}	0	0	0	
shop-3	{"requests":1010,"nulls":{"price":5}}	0	0	0	
shop-5	{"nulls":{"price":0}}	0	1	0	
backfill		1	0	0	
572bceee5f32	{"requests":1,"nulls":{"price":1,"url":0},"exit_code":0,"host":"scraper-host","peak_memory_bytes":19202048,"origins":{"errors":"event lines","http_429":"event lines","items":"feed /srv/scraper/out.jl","nulls":"feed /srv/scraper/out.jl","requests":"event lines"},"profiled":true,"examples":{"price":["/p/2"]},"sample_items":["{\\"url\\":\\"/p/1\\",\\"price\\":1}","{\\"url\\":\\"/p/2\\"}"],"attempts":[{"started_at":"2026-12-25T10:55:55.149646Z","finished_at":"2026-12-25T10:55:55.158191Z","exit_code":1,"reason":"exit"},{"started_at":"2026-12-25T10:55:55.158393Z","finished_at":"2026-12-25T10:55:55.166526Z","exit_code":0}],"coverage":[{"from":"2026-09-01","to":"2026-09-07"}]}	0	0	0	event=phase phase=listing detail=first\nevent=fetch status=200\nevent=coverage from=2026-09-01 to=2026-09-07\n
\.


--
-- Data for Name: crawl_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_runs (run_id, source, started_at, finished_at, status, items, errors, http_429) FROM stdin;
shop-1	shop	2026-12-25 10:55:54.665901+00	2026-12-25 10:55:54.665901+00	ok	1000	1	0
shop-2	shop	2026-12-25 10:55:54.708895+00	2026-12-25 10:55:54.708895+00	ok	1000	1	0
shop-3	shop	2026-12-25 10:55:54.73366+00	2026-12-25 10:55:54.73366+00	ok	1000	1	0
shop-4	shop	2026-12-25 10:55:54.766502+00	2026-12-25 10:55:54.766502+00	ok	0	\N	\N
shop-5	shop	2026-12-25 10:55:54.855692+00	2026-12-25 10:55:54.855692+00	ok	100	\N	\N
backfill	shop	2026-12-25 10:55:54.981423+00	2026-12-25 10:55:54.981423+00	ok	9	\N	\N
shop-6	shop	2026-12-25 10:55:55.013757+00	2026-12-25 10:55:55.013757+00	ok	0	\N	\N
572bceee5f32	wrapped	2026-12-25 10:55:55.149164+00	2026-12-25 10:55:55.166527+00	ok	2	0	0
10a7ccf962e9	failing	2026-12-25 10:55:55.186222+00	2026-12-25 10:55:55.186222+00	failed	\N	\N	\N
bea9258e7be2	queued	2026-12-25 10:55:55.259058+00	2026-12-25 10:55:55.259058+00	ok	0	\N	\N
c9805bfa3322	unjudged	2026-12-25 10:55:55.343813+00	2026-12-25 10:55:55.343813+00	ok	3	\N	\N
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
1
\.


--
-- Data for Name: crawl_silences; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_silences (id, pattern, reason, starts_at, ends_at) FROM stdin;
3eaa8ceba98b	quiet-*	example	1798196155240472	4822196155240472
\.


--
-- Data for Name: crawl_slots; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_slots (source, slot, holder) FROM stdin;
wrapped	1790749800000000	run 4f1c9a2e7b10
\.


--
-- Data for Name: crawl_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_sources (source, state) FROM stdin;
shop	{"first_seen":"2026-12-25T10:55:54.816929Z","settings":"3124ua962tyhp","last":{"run_id":"shop-6","at":"2026-12-25T10:55:55.013757Z","items":0},"last_ok":{"run_id":"shop-6","at":"2026-12-25T10:55:55.013757Z","items":0},"last_good":{"run_id":"shop-5","at":"2026-12-25T10:55:54.855692Z","items":100},"usual_items":100,"trend":[1000,1000,1000,0,100,0],"keep_from":"2026-12-25T10:55:54Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"shop-6","since":"2026-12-25T10:55:55.013757Z"}]}
failing	{"first_seen":"2026-12-25T10:55:55.297384Z","settings":"3124ua962tyhp","last":{"run_id":"10a7ccf962e9","at":"2026-12-25T10:55:55.186222Z","failed":true},"keep_from":"2026-12-25T10:55:55.186222Z","trouble":[{"rule":"failed","field":"","state":"pending","value":1,"threshold":null,"message":"The latest run failed.","title":"runs are failing","severity":"critical","advice":"Read the run's output with crawl-checker show, and fix the cause.","run_id":"10a7ccf962e9"}],"crashes":["2026-12-25T10:55:55.186222Z"]}
own	{"first_seen":"2026-12-25T10:55:55.297384Z","settings":"3124ua962tyhp"}
queued	{"first_seen":"2026-12-25T10:55:55.297384Z","settings":"3124ua962tyhp","last":{"run_id":"bea9258e7be2","at":"2026-12-25T10:55:55.259058Z","items":0},"last_ok":{"run_id":"bea9258e7be2","at":"2026-12-25T10:55:55.259058Z","items":0},"last_good":{"run_id":"","at":"0001-01-01T00:00:00Z"},"trend":[0],"keep_from":"2026-12-25T10:55:55.259058Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"bea9258e7be2","since":"2026-12-25T10:55:55.259058Z"}]}
wrapped	{"first_seen":"2026-12-25T10:55:55.297384Z","settings":"3124ua962tyhp","last":{"run_id":"572bceee5f32","at":"2026-12-25T10:55:55.166527Z","took":17363000,"items":2,"http_429":0},"last_ok":{"run_id":"572bceee5f32","at":"2026-12-25T10:55:55.166527Z","took":17363000,"items":2,"http_429":0},"usual_items":2,"trend":[2],"keep_from":"2026-12-25T10:55:55Z","covered":[{"from":"2026-09-01","to":"2026-09-07"}]}
\.


--
-- Data for Name: crawl_threads; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_threads (alert_id, channel, ref) FROM stdin;
2c5fdf3e1734	board	issue-1
\.


--
-- Data for Name: crawl_triggers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_triggers (source, requested_at) FROM stdin;
\.


--
-- Name: crawl_outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_outbox_id_seq', 4, true);


--
-- Name: crawl_queue_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.crawl_queue_id_seq', 12, true);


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
-- Name: crawl_heartbeats crawl_heartbeats_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.crawl_heartbeats
    ADD CONSTRAINT crawl_heartbeats_pkey PRIMARY KEY (run_id, source);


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
-- Name: crawl_outbox_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX crawl_outbox_source ON public.crawl_outbox USING btree (source, created_at);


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


