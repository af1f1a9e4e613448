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
    accepted_findings text DEFAULT ''::text NOT NULL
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
1	early	{"by":"bo","note":"","at":"2026-12-27T13:41:45.229892Z","rule":"volume","field":"","episode":"since run ba3804bc044d","severity":"critical"}
\.


--
-- Data for Name: crawl_alerts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_alerts (id, source, opened_at, closed_at, acked_at, body, acked_by, ack_note) FROM stdin;
7b74f0f20359	acked	1798378903426339	0	1798378904695636	{"id":"7b74f0f20359","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"4c926a26c954","since":"2026-12-27T13:41:43.426339Z","since_run_id":"4c926a26c954","fired_at":"2026-12-27T13:41:43.426339Z","opened_at":"2026-12-27T13:41:43.426339Z","acked_at":"2026-12-27T13:41:44.695636Z","acked_by":"ana","ack_note":"site is down","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"}	ana	site is down
4a1c8cd0545f	held	1798378903452204	0	0	{"id":"4a1c8cd0545f","source":"held","rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","basis":"default","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"555e316e9f3c","since":"2026-12-27T13:41:43.452204Z","since_run_id":"555e316e9f3c","fired_at":"2026-12-27T13:41:43.452204Z","opened_at":"2026-12-27T13:41:43.452204Z"}		
7568870eccc8	partly	1798378903568066	1798378904865980	0	{"id":"7568870eccc8","source":"partly","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","opened_at":"2026-12-27T13:41:43.568066Z","closed_at":"2026-12-27T13:41:44.86598Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.86598Z"}		
660a960514a9	partly	1798378903568066	0	0	{"id":"660a960514a9","source":"partly","rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","opened_at":"2026-12-27T13:41:43.568066Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"}		
688484725c8e	proxy-a	1798378903317903	1798378904942270	0	{"id":"688484725c8e","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"dce140bef411","since":"2026-12-27T13:41:43.276998Z","since_run_id":"2ea53f2fbfba","fired_at":"2026-12-27T13:41:43.317903Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","opened_at":"2026-12-27T13:41:43.317903Z","closed_at":"2026-12-27T13:41:44.94227Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"90f97a80ce55","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-27T13:41:43.607154Z"},"heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.977934Z","announced_cause":"proxy"}		
6abc75af1f16	proxy-b	1798378903385453	0	0	{"id":"6abc75af1f16","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"787029339178","since":"2026-12-27T13:41:43.355457Z","since_run_id":"e5d008dd033b","fired_at":"2026-12-27T13:41:43.385453Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","opened_at":"2026-12-27T13:41:43.385453Z","incident":{"id":"90f97a80ce55","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-27T13:41:43.607154Z"},"heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z","announced_cause":"proxy"}		
0c935f1a68f3	whole	1798378903525068	1798378904865980	0	{"id":"0c935f1a68f3","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"c795863cfd11","since":"2026-12-27T13:41:43.501599Z","since_run_id":"830e04140fc8","fired_at":"2026-12-27T13:41:43.525068Z","opened_at":"2026-12-27T13:41:43.525068Z","closed_at":"2026-12-27T13:41:44.86598Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.86598Z"}		
4b7497ba8111	waiting	1798378905034298	0	0	{"id":"4b7497ba8111","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","basis":"default","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"f99ba6382185","since":"2026-12-27T13:41:45.034298Z","since_run_id":"f99ba6382185","fired_at":"2026-12-27T13:41:45.034298Z","opened_at":"2026-12-27T13:41:45.034298Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:45.09043Z","told_at":"2026-12-27T13:41:45.09043Z"}		
2af3c082b14a		1798378905090430	0	0	{"id":"2af3c082b14a","source":"","rule":"channel","field":"webhook","state":"firing","value":1,"threshold":null,"message":"1 message waiting since 2026-12-27 13:41 UTC; the last error was: HTTP 403.","title":"channel webhook is failing","severity":"warning","advice":"Check its URL and credentials with crawl-checker test-alert.","opened_at":"2026-12-27T13:41:45.09043Z"}		
\.


--
-- Data for Name: crawl_baselines; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_baselines (source, memory) FROM stdin;
acked	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":5,"last":{"run_id":"4c926a26c954","at":"2026-12-27T13:41:43.426339Z","items":0},"last_ok":{"run_id":"4c926a26c954","at":"2026-12-27T13:41:43.426339Z","items":0},"last_good":{"run_id":"c3dea17dbdb7","at":"2026-12-27T13:41:42.454523Z","items":100},"trend":[100,100,100,100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"4c926a26c954"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"4c926a26c954"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"4c926a26c954","since":"2026-12-27T13:41:43.426339Z","since_run_id":"4c926a26c954","fired_at":"2026-12-27T13:41:43.426339Z","failures":1,"recent":1,"loss":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"4c926a26c954"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"c3dea17dbdb7"}],"reported":{"volume:":true},"baselines":{"null_share":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4}}},"volume":{"good":[100,100,100,100],"starts":[1798378902],"count":4,"off":[0],"off_since":1798378903,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":4,"open":{"from":1798378903,"to":1798378903},"last_found":1798378902,"waits":[0,0,0]}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":4,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[0,0,0,1],"starts":[1798378902],"count":4},"weekends":true}}
archive	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":561,"last":{"run_id":"archive-kept","at":"2026-12-27T13:41:41.943614Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2026-12-27T13:41:41.943614Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-kept"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-kept"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: over its last 100 runs its ordinary lows reach about 100% of the usual count.","run_id":"archive-kept"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-kept"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"starts":[1795021200,1795057200,1795093200,1795129200],"count":560,"samples":[{"t":1793905200,"m":1,"e":1},{"t":1793908800,"m":1,"e":1},{"t":1793912400,"m":1,"e":1},{"t":1793916000,"m":1,"e":1},{"t":1793919600,"m":1,"e":1},{"t":1793923200,"m":1,"e":1},{"t":1793926800,"m":1,"e":1},{"t":1793930400,"m":1,"e":1},{"t":1793934000,"m":1,"e":1},{"t":1793937600,"m":1,"e":1},{"t":1793941200,"m":1,"e":1},{"t":1793944800,"m":1,"e":1},{"t":1793948400,"m":1,"e":1},{"t":1793952000,"m":1,"e":1},{"t":1793955600,"m":1,"e":1},{"t":1793959200,"m":1,"e":1},{"t":1793962800,"m":1,"e":1},{"t":1793966400,"m":1,"e":1},{"t":1793970000,"m":1,"e":1},{"t":1793973600,"m":1,"e":1},{"t":1793977200,"m":1,"e":1},{"t":1793980800,"m":1,"e":1},{"t":1793984400,"m":1,"e":1},{"t":1793988000,"m":1,"e":1},{"t":1793991600,"m":1,"e":1},{"t":1793995200,"m":1,"e":1},{"t":1793998800,"m":1,"e":1},{"t":1794002400,"m":1,"e":1},{"t":1794006000,"m":1,"e":1},{"t":1794009600,"m":1,"e":1},{"t":1794013200,"m":1,"e":1},{"t":1794016800,"m":1,"e":1},{"t":1794020400,"m":1,"e":1},{"t":1794024000,"m":1,"e":1},{"t":1794027600,"m":1,"e":1},{"t":1794031200,"m":1,"e":1},{"t":1794034800,"m":1,"e":1},{"t":1794038400,"m":1,"e":1},{"t":1794042000,"m":1,"e":1},{"t":1794045600,"m":1,"e":1},{"t":1794049200,"m":1,"e":1},{"t":1794052800,"m":1,"e":1},{"t":1794056400,"m":1,"e":1},{"t":1794060000,"m":1,"e":1},{"t":1794063600,"m":1,"e":1},{"t":1794067200,"m":1,"e":1},{"t":1794070800,"m":1,"e":1},{"t":1794074400,"m":1,"e":1},{"t":1794078000,"m":1,"e":1},{"t":1794081600,"m":1,"e":1},{"t":1794085200,"m":1,"e":1},{"t":1794088800,"m":1,"e":1},{"t":1794092400,"m":1,"e":1},{"t":1794096000,"m":1,"e":1},{"t":1794099600,"m":1,"e":1},{"t":1794103200,"m":1,"e":1},{"t":1794106800,"m":1,"e":1},{"t":1794110400,"m":1,"e":1},{"t":1794114000,"m":1,"e":1},{"t":1794117600,"m":1,"e":1},{"t":1794121200,"m":1,"e":1},{"t":1794124800,"m":1,"e":1},{"t":1794128400,"m":1,"e":1},{"t":1794132000,"m":1,"e":1},{"t":1794135600,"m":1,"e":1},{"t":1794139200,"m":1,"e":1},{"t":1794142800,"m":1,"e":1},{"t":1794146400,"m":1,"e":1},{"t":1794150000,"m":1,"e":1},{"t":1794153600,"m":1,"e":1},{"t":1794157200,"m":1,"e":1},{"t":1794160800,"m":1,"e":1},{"t":1794164400,"m":1,"e":1},{"t":1794168000,"m":1,"e":1},{"t":1794171600,"m":1,"e":1},{"t":1794175200,"m":1,"e":1},{"t":1794178800,"m":1,"e":1},{"t":1794182400,"m":1,"e":1},{"t":1794186000,"m":1,"e":1},{"t":1794189600,"m":1,"e":1},{"t":1794193200,"m":1,"e":1},{"t":1794196800,"m":1,"e":1},{"t":1794200400,"m":1,"e":1},{"t":1794204000,"m":1,"e":1},{"t":1794207600,"m":1,"e":1},{"t":1794211200,"m":1,"e":1},{"t":1794214800,"m":1,"e":1},{"t":1794218400,"m":1,"e":1},{"t":1794222000,"m":1,"e":1},{"t":1794225600,"m":1,"e":1},{"t":1794229200,"m":1,"e":1},{"t":1794232800,"m":1,"e":1},{"t":1794236400,"m":1,"e":1},{"t":1794240000,"m":1,"e":1},{"t":1794243600,"m":1,"e":1},{"t":1794247200,"m":1,"e":1},{"t":1794250800,"m":1,"e":1},{"t":1794254400,"m":1,"e":1},{"t":1794258000,"m":1,"e":1},{"t":1794261600,"m":1,"e":1},{"t":1794265200,"m":1,"e":1},{"t":1794268800,"m":1,"e":1},{"t":1794272400,"m":1,"e":1},{"t":1794276000,"m":1,"e":1},{"t":1794279600,"m":1,"e":1},{"t":1794283200,"m":1,"e":1},{"t":1794286800,"m":1,"e":1},{"t":1794290400,"m":1,"e":1},{"t":1794294000,"m":1,"e":1},{"t":1794297600,"m":1,"e":1},{"t":1794301200,"m":1,"e":1},{"t":1794304800,"m":1,"e":1},{"t":1794308400,"m":1,"e":1},{"t":1794312000,"m":1,"e":1},{"t":1794315600,"m":1,"e":1},{"t":1794319200,"m":1,"e":1},{"t":1794322800,"m":1,"e":1},{"t":1794326400,"m":1,"e":1},{"t":1794330000,"m":1,"e":1},{"t":1794333600,"m":1,"e":1},{"t":1794337200,"m":1,"e":1},{"t":1794340800,"m":1,"e":1},{"t":1794344400,"m":1,"e":1},{"t":1794348000,"m":1,"e":1},{"t":1794351600,"m":1,"e":1},{"t":1794355200,"m":1,"e":1},{"t":1794358800,"m":1,"e":1},{"t":1794362400,"m":1,"e":1},{"t":1794366000,"m":1,"e":1},{"t":1794369600,"m":1,"e":1},{"t":1794373200,"m":1,"e":1},{"t":1794376800,"m":1,"e":1},{"t":1794380400,"m":1,"e":1},{"t":1794384000,"m":1,"e":1},{"t":1794387600,"m":1,"e":1},{"t":1794391200,"m":1,"e":1},{"t":1794394800,"m":1,"e":1},{"t":1794398400,"m":1,"e":1},{"t":1794402000,"m":1,"e":1},{"t":1794405600,"m":1,"e":1},{"t":1794409200,"m":1,"e":1},{"t":1794412800,"m":1,"e":1},{"t":1794416400,"m":1,"e":1},{"t":1794420000,"m":1,"e":1},{"t":1794423600,"m":1,"e":1},{"t":1794427200,"m":1,"e":1},{"t":1794430800,"m":1,"e":1},{"t":1794434400,"m":1,"e":1},{"t":1794438000,"m":1,"e":1},{"t":1794441600,"m":1,"e":1},{"t":1794445200,"m":1,"e":1},{"t":1794448800,"m":1,"e":1},{"t":1794452400,"m":1,"e":1},{"t":1794456000,"m":1,"e":1},{"t":1794459600,"m":1,"e":1},{"t":1794463200,"m":1,"e":1},{"t":1794466800,"m":1,"e":1},{"t":1794470400,"m":1,"e":1},{"t":1794474000,"m":1,"e":1},{"t":1794477600,"m":1,"e":1},{"t":1794481200,"m":1,"e":1},{"t":1794484800,"m":1,"e":1},{"t":1794488400,"m":1,"e":1},{"t":1794492000,"m":1,"e":1},{"t":1794495600,"m":1,"e":1},{"t":1794499200,"m":1,"e":1},{"t":1794502800,"m":1,"e":1},{"t":1794506400,"m":1,"e":1},{"t":1794510000,"m":1,"e":1},{"t":1794513600,"m":1,"e":1},{"t":1794517200,"m":1,"e":1},{"t":1794520800,"m":1,"e":1},{"t":1794524400,"m":1,"e":1},{"t":1794528000,"m":1,"e":1},{"t":1794531600,"m":1,"e":1},{"t":1794535200,"m":1,"e":1},{"t":1794538800,"m":1,"e":1},{"t":1794542400,"m":1,"e":1},{"t":1794546000,"m":1,"e":1},{"t":1794549600,"m":1,"e":1},{"t":1794553200,"m":1,"e":1},{"t":1794556800,"m":1,"e":1},{"t":1794560400,"m":1,"e":1},{"t":1794564000,"m":1,"e":1},{"t":1794567600,"m":1,"e":1},{"t":1794571200,"m":1,"e":1},{"t":1794574800,"m":1,"e":1},{"t":1794578400,"m":1,"e":1},{"t":1794582000,"m":1,"e":1},{"t":1794585600,"m":1,"e":1},{"t":1794589200,"m":1,"e":1},{"t":1794592800,"m":1,"e":1},{"t":1794596400,"m":1,"e":1},{"t":1794600000,"m":1,"e":1},{"t":1794603600,"m":1,"e":1},{"t":1794607200,"m":1,"e":1},{"t":1794610800,"m":1,"e":1},{"t":1794614400,"m":1,"e":1},{"t":1794618000,"m":1,"e":1},{"t":1794621600,"m":1,"e":1},{"t":1794625200,"m":1,"e":1},{"t":1794628800,"m":1,"e":1},{"t":1794632400,"m":1,"e":1},{"t":1794636000,"m":1,"e":1},{"t":1794639600,"m":1,"e":1},{"t":1794643200,"m":1,"e":1},{"t":1794646800,"m":1,"e":1},{"t":1794650400,"m":1,"e":1},{"t":1794654000,"m":1,"e":1},{"t":1794657600,"m":1,"e":1},{"t":1794661200,"m":1,"e":1},{"t":1794664800,"m":1,"e":1},{"t":1794668400,"m":1,"e":1},{"t":1794672000,"m":1,"e":1},{"t":1794675600,"m":1,"e":1},{"t":1794679200,"m":1,"e":1},{"t":1794682800,"m":1,"e":1},{"t":1794686400,"m":1,"e":1},{"t":1794690000,"m":1,"e":1},{"t":1794693600,"m":1,"e":1},{"t":1794697200,"m":1,"e":1},{"t":1794700800,"m":1,"e":1},{"t":1794704400,"m":1,"e":1},{"t":1794708000,"m":1,"e":1},{"t":1794711600,"m":1,"e":1},{"t":1794715200,"m":1,"e":1},{"t":1794718800,"m":1,"e":1},{"t":1794722400,"m":1,"e":1},{"t":1794726000,"m":1,"e":1},{"t":1794729600,"m":1,"e":1},{"t":1794733200,"m":1,"e":1},{"t":1794736800,"m":1,"e":1},{"t":1794740400,"m":1,"e":1},{"t":1794744000,"m":1,"e":1},{"t":1794747600,"m":1,"e":1},{"t":1794751200,"m":1,"e":1},{"t":1794754800,"m":1,"e":1},{"t":1794758400,"m":1,"e":1},{"t":1794762000,"m":1,"e":1},{"t":1794765600,"m":1,"e":1},{"t":1794769200,"m":1,"e":1},{"t":1794772800,"m":1,"e":1},{"t":1794776400,"m":1,"e":1},{"t":1794780000,"m":1,"e":1},{"t":1794783600,"m":1,"e":1},{"t":1794787200,"m":1,"e":1},{"t":1794790800,"m":1,"e":1},{"t":1794794400,"m":1,"e":1},{"t":1794798000,"m":1,"e":1},{"t":1794801600,"m":1,"e":1},{"t":1794805200,"m":1,"e":1},{"t":1794808800,"m":1,"e":1},{"t":1794812400,"m":1,"e":1},{"t":1794816000,"m":1,"e":1},{"t":1794819600,"m":1,"e":1},{"t":1794823200,"m":1,"e":1},{"t":1794826800,"m":1,"e":1},{"t":1794830400,"m":1,"e":1},{"t":1794834000,"m":1,"e":1},{"t":1794837600,"m":1,"e":1},{"t":1794841200,"m":1,"e":1},{"t":1794844800,"m":1,"e":1},{"t":1794848400,"m":1,"e":1},{"t":1794852000,"m":1,"e":1},{"t":1794855600,"m":1,"e":1},{"t":1794859200,"m":1,"e":1},{"t":1794862800,"m":1,"e":1},{"t":1794866400,"m":1,"e":1},{"t":1794870000,"m":1,"e":1},{"t":1794873600,"m":1,"e":1},{"t":1794877200,"m":1,"e":1},{"t":1794880800,"m":1,"e":1},{"t":1794884400,"m":1,"e":1},{"t":1794888000,"m":1,"e":1},{"t":1794891600,"m":1,"e":1},{"t":1794895200,"m":1,"e":1},{"t":1794898800,"m":1,"e":1},{"t":1794902400,"m":1,"e":1},{"t":1794906000,"m":1,"e":1},{"t":1794909600,"m":1,"e":1},{"t":1794913200,"m":1,"e":1},{"t":1794916800,"m":1,"e":1},{"t":1794920400,"m":1,"e":1},{"t":1794924000,"m":1,"e":1},{"t":1794927600,"m":1,"e":1},{"t":1794931200,"m":1,"e":1},{"t":1794934800,"m":1,"e":1},{"t":1794938400,"m":1,"e":1},{"t":1794942000,"m":1,"e":1},{"t":1794945600,"m":1,"e":1},{"t":1794949200,"m":1,"e":1},{"t":1794952800,"m":1,"e":1},{"t":1794956400,"m":1,"e":1},{"t":1794960000,"m":1,"e":1},{"t":1794963600,"m":1,"e":1},{"t":1794967200,"m":1,"e":1},{"t":1794970800,"m":1,"e":1},{"t":1794974400,"m":1,"e":1},{"t":1794978000,"m":1,"e":1},{"t":1794981600,"m":1,"e":1},{"t":1794985200,"m":1,"e":1},{"t":1794988800,"m":1,"e":1},{"t":1794992400,"m":1,"e":1},{"t":1794996000,"m":1,"e":1},{"t":1794999600,"m":1,"e":1},{"t":1795003200,"m":1,"e":1},{"t":1795006800,"m":1,"e":1},{"t":1795010400,"m":1,"e":1},{"t":1795014000,"m":1,"e":1},{"t":1795017600,"m":1,"e":1},{"t":1795021200,"m":1,"e":1},{"t":1795024800,"m":1,"e":1},{"t":1795028400,"m":1,"e":1},{"t":1795032000,"m":1,"e":1},{"t":1795035600,"m":1,"e":1},{"t":1795039200,"m":1,"e":1},{"t":1795042800,"m":1,"e":1},{"t":1795046400,"m":1,"e":1},{"t":1795050000,"m":1,"e":1},{"t":1795053600,"m":1,"e":1},{"t":1795057200,"m":1,"e":1},{"t":1795060800,"m":1,"e":1},{"t":1795064400,"m":1,"e":1},{"t":1795068000,"m":1,"e":1},{"t":1795071600,"m":1,"e":1},{"t":1795075200,"m":1,"e":1},{"t":1795078800,"m":1,"e":1},{"t":1795082400,"m":1,"e":1},{"t":1795086000,"m":1,"e":1},{"t":1795089600,"m":1,"e":1},{"t":1795093200,"m":1,"e":1},{"t":1795096800,"m":1,"e":1},{"t":1795100400,"m":1,"e":1},{"t":1795104000,"m":1,"e":1},{"t":1795107600,"m":1,"e":1},{"t":1795111200,"m":1,"e":1},{"t":1795114800,"m":1,"e":1},{"t":1795118400,"m":1,"e":1},{"t":1795122000,"m":1,"e":1},{"t":1795125600,"m":1,"e":1},{"t":1795129200,"m":1,"e":1},{"t":1795132800,"m":1,"e":1},{"t":1795136400,"m":1,"e":1},{"t":1795140000,"m":1,"e":1},{"t":1795143600,"m":1,"e":1},{"t":1795147200,"m":1,"e":1},{"t":1795150800,"m":1,"e":1},{"t":1795154400,"m":1,"e":1},{"t":1795158000,"m":1,"e":1},{"t":1798378901,"m":1,"e":1}],"days":[{"d":20754,"l":100,"h":100},{"d":20755,"l":100,"h":100},{"d":20756,"l":100,"h":100},{"d":20757,"l":100,"h":100},{"d":20758,"l":100,"h":100},{"d":20759,"l":100,"h":100},{"d":20760,"l":100,"h":100},{"d":20761,"l":100,"h":100},{"d":20762,"l":100,"h":100},{"d":20763,"l":100,"h":100},{"d":20764,"l":100,"h":100},{"d":20765,"l":100,"h":100},{"d":20766,"l":100,"h":100},{"d":20767,"l":100,"h":100},{"d":20768,"l":100,"h":100},{"d":20769,"l":100,"h":100},{"d":20770,"l":100,"h":100},{"d":20771,"l":100,"h":100},{"d":20772,"l":100,"h":100},{"d":20773,"l":100,"h":100},{"d":20774,"l":100,"h":100},{"d":20775,"l":100,"h":100},{"d":20776,"l":100,"h":100},{"d":20777,"l":100,"h":100},{"d":20814,"l":100,"h":100}],"empties":{"found":64,"proven":true,"stretches":[{"from":1793217600,"to":1793217600,"wait":7200}],"last_found":1798378901,"waits":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3220901]}},"ceiling":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"starts":[1793145600,1794009600,1794873600],"count":25,"points":560,"day":20814},"gaps":{"first":1793145600,"waits":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3220902],"starts":[1795017600,1795053600,1795089600,1795125600],"count":560},"pauses":[{"t":1795158000,"s":3220901}],"longest":3220901,"weekends":true}}
catalog	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":4,"last":{"run_id":"4cde0361fc96","at":"2026-12-27T13:41:42.33041Z","took":56336000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"4cde0361fc96","at":"2026-12-27T13:41:42.33041Z","took":56336000,"items":40,"http_429":0,"host":"scraper-host"},"trend":[40,40,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"4cde0361fc96"},{"rule":"http_429","field":"","state":"ok","value":0,"threshold":0,"message":"0 responses with status 429; the limit is 0.","run_id":"4cde0361fc96"},{"rule":"blocked","field":"","state":"ok","value":0,"threshold":0.0698,"message":"Refusals and server errors were 0% of 42 responses; the limit is 7%.","basis":"learned","learned":"Learned: usually 0% of its responses are refusals or server errors, and at most 0% over the last 3 good runs.","run_id":"4cde0361fc96"},{"rule":"duplicates","field":"","state":"ok","value":0,"threshold":0.2,"message":"40 items, 40 of them distinct, so 0% repeat; the limit is 20%.","basis":"learned","learned":"Learned: usually 0% of its items repeat, and at most 0% over the last 3 good runs.","run_id":"4cde0361fc96"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"Until 10 good runs are known, the limit is half the median.","run_id":"4cde0361fc96"},{"rule":"error_rate","field":"","state":"ok","value":0,"threshold":0.05,"message":"0 errors for 40 items is 0%; the limit is 5%.","run_id":"4cde0361fc96"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"4cde0361fc96"},{"rule":"null_share","field":"url","state":"ok","value":0,"threshold":0.15,"message":"url missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"4cde0361fc96"},{"rule":"values","field":"price","state":"ok","value":null,"threshold":null,"message":"price has no unusual values.","run_id":"4cde0361fc96"},{"rule":"values","field":"url","state":"ok","value":null,"threshold":null,"message":"url has no unusual values.","run_id":"4cde0361fc96"},{"rule":"frozen","field":"","state":"ok","value":0,"threshold":null,"message":"The content of its 40 items has not changed for 0s, in 4 runs, apart from price.","run_id":"4cde0361fc96"},{"rule":"duration","field":"","state":"ok","value":0.056336,"threshold":null,"message":"The run took 56ms.","run_id":"4cde0361fc96"},{"rule":"memory","field":"","state":"ok","value":22339584,"threshold":null,"message":"The run's memory peaked at 21 MiB.","run_id":"4cde0361fc96"}],"reported":{"blocked:":true,"duplicates:":true,"duration:":true,"error_rate:":true,"frozen:":true,"http_429:":true,"memory:":true,"segment:":true,"values:":true,"volume:":true},"baselines":{"blocked":{"":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"duplicates":{"":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"duration":{"":{"good":[0.0674,0.0607,0.0668,0.0563],"starts":[1798378902],"count":4}},"first_item":{"":{"good":[0.0674,0.0607,0.0668,0.0563],"starts":[1798378902],"count":4}},"memory":{"":{"good":[22470656,21590016,22437888,22339584],"starts":[1798378902],"count":4}},"mix":{"blocked":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"moved":{"good":[0.0238,0.0238,0.0238,0.0238],"starts":[1798378902],"count":4},"network":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"proxy":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"rate_limited":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"site_down":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"null_share":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"url":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"values.commonest":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"url":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"values.garbled":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"url":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"values.markup":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"url":{"good":[0,0,0,0],"starts":[1798378902],"count":4}},"values.no_number":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4},"url":{"good":[1,1,1,1],"starts":[1798378902],"count":4}},"values.scale":{"price":{"good":[1.4624,1.4771,1.4914,1.5051],"starts":[1798378902],"count":4}}},"volume":{"good":[40,40,40,40],"starts":[1798378902],"count":4,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1}],"days":[{"d":20814,"l":40,"h":40}],"empties":{"found":4,"last_found":1798378902,"waits":[0,0,0]}},"ceiling":{"good":[40],"starts":[1798378902],"count":1,"points":4,"day":20814},"stillness":{"content":{"digest":"19be70fea3","fields":{"price":"98932932b9","url":"5b5dc30951"}},"first":1798378902,"since":1798378902,"until":1798378902,"repeats":3},"gaps":{"first":1798378902,"waits":{"good":[0,0,0],"starts":[1798378902],"count":3},"weekends":true},"identity":{"url":3}}
early	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":4,"last":{"run_id":"0d7a361cc0c3","at":"2026-12-27T13:41:42.620317Z","items":100},"last_ok":{"run_id":"0d7a361cc0c3","at":"2026-12-27T13:41:42.620317Z","items":100},"trend":[100,100,100,100]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"0d7a361cc0c3"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"0d7a361cc0c3"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":50,"message":"100 items; expected at least 50 (50% of the median 100).","learned":"Until 10 good runs are known, the limit is half the median.","run_id":"0d7a361cc0c3"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"0d7a361cc0c3"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 100 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"0d7a361cc0c3"}],"reported":{"volume:":true},"baselines":{"null_share":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4}}},"volume":{"good":[100,100,100,100],"starts":[1798378902],"count":4,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":4,"last_found":1798378902,"waits":[0,0,0]}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":4,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[0,0,0],"starts":[1798378902],"count":3},"weekends":true}}
held	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":2,"last":{"run_id":"555e316e9f3c","at":"2026-12-27T13:41:43.452204Z","items":0},"last_ok":{"run_id":"555e316e9f3c","at":"2026-12-27T13:41:43.452204Z","items":0},"last_good":{"run_id":"aef2ff299e29","at":"2026-12-27T13:41:42.978385Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"555e316e9f3c"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"555e316e9f3c"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"555e316e9f3c","since":"2026-12-27T13:41:43.452204Z","since_run_id":"555e316e9f3c","fired_at":"2026-12-27T13:41:43.452204Z","failures":1,"recent":1,"loss":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"555e316e9f3c"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100],"starts":[1798378902],"count":1,"off":[0],"off_since":1798378903,"samples":[{"t":1798378902,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":1,"open":{"from":1798378903,"to":1798378903},"last_found":1798378902}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":1,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[0],"starts":[1798378902],"count":1},"weekends":true}}
partly	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":6,"last":{"run_id":"96cd1469158d","at":"2026-12-27T13:41:43.568066Z","items":40},"last_ok":{"run_id":"96cd1469158d","at":"2026-12-27T13:41:43.568066Z","items":40},"last_good":{"run_id":"cc84bb20dc86","at":"2026-12-27T13:41:42.889778Z","items":100},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"96cd1469158d"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"96cd1469158d"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"Until 10 good runs are known, the limit is half the median.","run_id":"96cd1469158d","recent":2},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"96cd1469158d"},{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","failures":2,"recent":3,"loss":0.5,"acceptable":true}],"reported":{"volume:":true},"baselines":{"null_share":{"price":{"good":[0,0,0,0],"starts":[1798378902],"count":4,"off":[0.5,0.5],"off_since":1798378903}}},"volume":{"good":[40,40,40,40],"starts":[1798378903],"count":4,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378903,"m":1,"e":1}],"days":[{"d":20814,"l":40,"h":40}],"empties":{"found":5,"proven":true,"last_found":1798378903,"waits":[0,0,0,1]}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":5,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[0,0,0,1,0],"starts":[1798378902],"count":5},"weekends":true}}
proxy-a	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":4,"last":{"run_id":"faa00380a78c","at":"2026-12-27T13:41:44.94227Z","items":100},"last_ok":{"run_id":"faa00380a78c","at":"2026-12-27T13:41:44.94227Z","items":100},"trend":[100,100],"crashes":["2026-12-27T13:41:43.269514Z","2026-12-27T13:41:43.308362Z"]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"faa00380a78c","probation":10},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"faa00380a78c"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":0,"message":"100 items.","run_id":"faa00380a78c"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"faa00380a78c"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100,100],"starts":[1798378902],"count":2,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378904,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":2,"last_found":1798378904,"waits":[2]}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":2,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[2],"starts":[1798378902],"count":1},"longest":2,"weekends":true}}
proxy-b	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":3,"last":{"run_id":"787029339178","at":"2026-12-27T13:41:43.385453Z","took":7458000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"1e53dbe2ae09","at":"2026-12-27T13:41:42.948451Z","items":100},"trend":[100],"crashes":["2026-12-27T13:41:43.348054Z","2026-12-27T13:41:43.377995Z"]},"findings":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"787029339178","since":"2026-12-27T13:41:43.355457Z","since_run_id":"e5d008dd033b","fired_at":"2026-12-27T13:41:43.385453Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","failures":2,"recent":3},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"1e53dbe2ae09"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":0,"message":"100 items.","run_id":"1e53dbe2ae09"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"1e53dbe2ae09"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100],"starts":[1798378902],"count":1,"samples":[{"t":1798378902,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":1,"last_found":1798378902}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":1,"day":20814},"gaps":{"first":1798378902,"weekends":true}}
waiting	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":2,"last":{"run_id":"f99ba6382185","at":"2026-12-27T13:41:45.034298Z","items":0},"last_ok":{"run_id":"f99ba6382185","at":"2026-12-27T13:41:45.034298Z","items":0},"last_good":{"run_id":"e1dbd6b0f4e6","at":"2026-12-27T13:41:43.009174Z","items":100},"trend":[100,0]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"f99ba6382185"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"f99ba6382185"},{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"f99ba6382185","since":"2026-12-27T13:41:45.034298Z","since_run_id":"f99ba6382185","fired_at":"2026-12-27T13:41:45.034298Z","failures":1,"recent":1,"loss":1,"acceptable":true},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"f99ba6382185"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100],"starts":[1798378903],"count":1,"off":[0],"off_since":1798378905,"samples":[{"t":1798378903,"m":1,"e":1}],"days":[{"d":20814,"l":100,"h":100}],"empties":{"found":1,"open":{"from":1798378905,"to":1798378905},"last_found":1798378903}},"ceiling":{"good":[100],"starts":[1798378903],"count":1,"points":1,"day":20814},"gaps":{"first":1798378903,"waits":{"good":[2],"starts":[1798378903],"count":1},"longest":2,"weekends":true}}
whole	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":6,"last":{"run_id":"c795863cfd11","at":"2026-12-27T13:41:43.525068Z","items":40},"last_ok":{"run_id":"c795863cfd11","at":"2026-12-27T13:41:43.525068Z","items":40},"trend":[100,100,100,100,40,40]},"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"c795863cfd11"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"c795863cfd11"},{"rule":"volume","field":"","state":"ok","value":40,"threshold":20,"message":"40 items; expected at least 20 (50% of the median 40).","learned":"Until 10 good runs are known, the limit is half the median.","run_id":"c795863cfd11","recent":2},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"c795863cfd11"},{"rule":"null_share","field":"price","state":"ok","value":0,"threshold":0.15,"message":"price missing in 0 of 40 items (0%); the limit is 15%.","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 3 good runs.","run_id":"c795863cfd11"}],"reported":{"volume:":true},"baselines":{"null_share":{"price":{"good":[0,0,0,0],"starts":[1798378903],"count":4}}},"volume":{"good":[40,40,40,40],"starts":[1798378903],"count":4,"samples":[{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378902,"m":1,"e":1},{"t":1798378903,"m":1,"e":1}],"days":[{"d":20814,"l":40,"h":40}],"empties":{"found":5,"proven":true,"last_found":1798378903,"waits":[0,0,0,1]}},"ceiling":{"good":[100],"starts":[1798378902],"count":1,"points":5,"day":20814},"gaps":{"first":1798378902,"waits":{"good":[0,0,0,1,0],"starts":[1798378902],"count":5},"weekends":true}}
\.


--
-- Data for Name: crawl_checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_checkpoints (source, at, memory) FROM stdin;
archive	1794942000000000	{"version":"6.112ydlzoykrcb","run_settings":"3124ua962tyhp","summary":{"runs":500,"last":{"run_id":"archive-499","at":"2026-11-17T19:00:00Z","items":100},"last_ok":{"run_id":"archive-499","at":"2026-11-17T19:00:00Z","items":100},"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100]},"checkpointed":500,"findings":[{"rule":"failed","field":"","state":"ok","value":null,"threshold":null,"message":"The latest run succeeded.","run_id":"archive-499"},{"rule":"http_429","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its 429s.","run_id":"archive-499"},{"rule":"volume","field":"","state":"ok","value":100,"threshold":78,"message":"100 items; expected at least 78 (78% of the median 100).","basis":"learned","learned":"Learned: over its last 100 runs its ordinary lows reach about 100% of the usual count.","run_id":"archive-499"},{"rule":"error_rate","field":"","state":"unknown","value":null,"threshold":null,"message":"The run did not report its errors together with items or requests.","run_id":"archive-499"}],"reported":{"volume:":true},"baselines":{},"volume":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"starts":[1794805200,1794841200,1794877200,1794913200],"count":499,"samples":[{"t":1793685600,"m":1,"e":1},{"t":1793689200,"m":1,"e":1},{"t":1793692800,"m":1,"e":1},{"t":1793696400,"m":1,"e":1},{"t":1793700000,"m":1,"e":1},{"t":1793703600,"m":1,"e":1},{"t":1793707200,"m":1,"e":1},{"t":1793710800,"m":1,"e":1},{"t":1793714400,"m":1,"e":1},{"t":1793718000,"m":1,"e":1},{"t":1793721600,"m":1,"e":1},{"t":1793725200,"m":1,"e":1},{"t":1793728800,"m":1,"e":1},{"t":1793732400,"m":1,"e":1},{"t":1793736000,"m":1,"e":1},{"t":1793739600,"m":1,"e":1},{"t":1793743200,"m":1,"e":1},{"t":1793746800,"m":1,"e":1},{"t":1793750400,"m":1,"e":1},{"t":1793754000,"m":1,"e":1},{"t":1793757600,"m":1,"e":1},{"t":1793761200,"m":1,"e":1},{"t":1793764800,"m":1,"e":1},{"t":1793768400,"m":1,"e":1},{"t":1793772000,"m":1,"e":1},{"t":1793775600,"m":1,"e":1},{"t":1793779200,"m":1,"e":1},{"t":1793782800,"m":1,"e":1},{"t":1793786400,"m":1,"e":1},{"t":1793790000,"m":1,"e":1},{"t":1793793600,"m":1,"e":1},{"t":1793797200,"m":1,"e":1},{"t":1793800800,"m":1,"e":1},{"t":1793804400,"m":1,"e":1},{"t":1793808000,"m":1,"e":1},{"t":1793811600,"m":1,"e":1},{"t":1793815200,"m":1,"e":1},{"t":1793818800,"m":1,"e":1},{"t":1793822400,"m":1,"e":1},{"t":1793826000,"m":1,"e":1},{"t":1793829600,"m":1,"e":1},{"t":1793833200,"m":1,"e":1},{"t":1793836800,"m":1,"e":1},{"t":1793840400,"m":1,"e":1},{"t":1793844000,"m":1,"e":1},{"t":1793847600,"m":1,"e":1},{"t":1793851200,"m":1,"e":1},{"t":1793854800,"m":1,"e":1},{"t":1793858400,"m":1,"e":1},{"t":1793862000,"m":1,"e":1},{"t":1793865600,"m":1,"e":1},{"t":1793869200,"m":1,"e":1},{"t":1793872800,"m":1,"e":1},{"t":1793876400,"m":1,"e":1},{"t":1793880000,"m":1,"e":1},{"t":1793883600,"m":1,"e":1},{"t":1793887200,"m":1,"e":1},{"t":1793890800,"m":1,"e":1},{"t":1793894400,"m":1,"e":1},{"t":1793898000,"m":1,"e":1},{"t":1793901600,"m":1,"e":1},{"t":1793905200,"m":1,"e":1},{"t":1793908800,"m":1,"e":1},{"t":1793912400,"m":1,"e":1},{"t":1793916000,"m":1,"e":1},{"t":1793919600,"m":1,"e":1},{"t":1793923200,"m":1,"e":1},{"t":1793926800,"m":1,"e":1},{"t":1793930400,"m":1,"e":1},{"t":1793934000,"m":1,"e":1},{"t":1793937600,"m":1,"e":1},{"t":1793941200,"m":1,"e":1},{"t":1793944800,"m":1,"e":1},{"t":1793948400,"m":1,"e":1},{"t":1793952000,"m":1,"e":1},{"t":1793955600,"m":1,"e":1},{"t":1793959200,"m":1,"e":1},{"t":1793962800,"m":1,"e":1},{"t":1793966400,"m":1,"e":1},{"t":1793970000,"m":1,"e":1},{"t":1793973600,"m":1,"e":1},{"t":1793977200,"m":1,"e":1},{"t":1793980800,"m":1,"e":1},{"t":1793984400,"m":1,"e":1},{"t":1793988000,"m":1,"e":1},{"t":1793991600,"m":1,"e":1},{"t":1793995200,"m":1,"e":1},{"t":1793998800,"m":1,"e":1},{"t":1794002400,"m":1,"e":1},{"t":1794006000,"m":1,"e":1},{"t":1794009600,"m":1,"e":1},{"t":1794013200,"m":1,"e":1},{"t":1794016800,"m":1,"e":1},{"t":1794020400,"m":1,"e":1},{"t":1794024000,"m":1,"e":1},{"t":1794027600,"m":1,"e":1},{"t":1794031200,"m":1,"e":1},{"t":1794034800,"m":1,"e":1},{"t":1794038400,"m":1,"e":1},{"t":1794042000,"m":1,"e":1},{"t":1794045600,"m":1,"e":1},{"t":1794049200,"m":1,"e":1},{"t":1794052800,"m":1,"e":1},{"t":1794056400,"m":1,"e":1},{"t":1794060000,"m":1,"e":1},{"t":1794063600,"m":1,"e":1},{"t":1794067200,"m":1,"e":1},{"t":1794070800,"m":1,"e":1},{"t":1794074400,"m":1,"e":1},{"t":1794078000,"m":1,"e":1},{"t":1794081600,"m":1,"e":1},{"t":1794085200,"m":1,"e":1},{"t":1794088800,"m":1,"e":1},{"t":1794092400,"m":1,"e":1},{"t":1794096000,"m":1,"e":1},{"t":1794099600,"m":1,"e":1},{"t":1794103200,"m":1,"e":1},{"t":1794106800,"m":1,"e":1},{"t":1794110400,"m":1,"e":1},{"t":1794114000,"m":1,"e":1},{"t":1794117600,"m":1,"e":1},{"t":1794121200,"m":1,"e":1},{"t":1794124800,"m":1,"e":1},{"t":1794128400,"m":1,"e":1},{"t":1794132000,"m":1,"e":1},{"t":1794135600,"m":1,"e":1},{"t":1794139200,"m":1,"e":1},{"t":1794142800,"m":1,"e":1},{"t":1794146400,"m":1,"e":1},{"t":1794150000,"m":1,"e":1},{"t":1794153600,"m":1,"e":1},{"t":1794157200,"m":1,"e":1},{"t":1794160800,"m":1,"e":1},{"t":1794164400,"m":1,"e":1},{"t":1794168000,"m":1,"e":1},{"t":1794171600,"m":1,"e":1},{"t":1794175200,"m":1,"e":1},{"t":1794178800,"m":1,"e":1},{"t":1794182400,"m":1,"e":1},{"t":1794186000,"m":1,"e":1},{"t":1794189600,"m":1,"e":1},{"t":1794193200,"m":1,"e":1},{"t":1794196800,"m":1,"e":1},{"t":1794200400,"m":1,"e":1},{"t":1794204000,"m":1,"e":1},{"t":1794207600,"m":1,"e":1},{"t":1794211200,"m":1,"e":1},{"t":1794214800,"m":1,"e":1},{"t":1794218400,"m":1,"e":1},{"t":1794222000,"m":1,"e":1},{"t":1794225600,"m":1,"e":1},{"t":1794229200,"m":1,"e":1},{"t":1794232800,"m":1,"e":1},{"t":1794236400,"m":1,"e":1},{"t":1794240000,"m":1,"e":1},{"t":1794243600,"m":1,"e":1},{"t":1794247200,"m":1,"e":1},{"t":1794250800,"m":1,"e":1},{"t":1794254400,"m":1,"e":1},{"t":1794258000,"m":1,"e":1},{"t":1794261600,"m":1,"e":1},{"t":1794265200,"m":1,"e":1},{"t":1794268800,"m":1,"e":1},{"t":1794272400,"m":1,"e":1},{"t":1794276000,"m":1,"e":1},{"t":1794279600,"m":1,"e":1},{"t":1794283200,"m":1,"e":1},{"t":1794286800,"m":1,"e":1},{"t":1794290400,"m":1,"e":1},{"t":1794294000,"m":1,"e":1},{"t":1794297600,"m":1,"e":1},{"t":1794301200,"m":1,"e":1},{"t":1794304800,"m":1,"e":1},{"t":1794308400,"m":1,"e":1},{"t":1794312000,"m":1,"e":1},{"t":1794315600,"m":1,"e":1},{"t":1794319200,"m":1,"e":1},{"t":1794322800,"m":1,"e":1},{"t":1794326400,"m":1,"e":1},{"t":1794330000,"m":1,"e":1},{"t":1794333600,"m":1,"e":1},{"t":1794337200,"m":1,"e":1},{"t":1794340800,"m":1,"e":1},{"t":1794344400,"m":1,"e":1},{"t":1794348000,"m":1,"e":1},{"t":1794351600,"m":1,"e":1},{"t":1794355200,"m":1,"e":1},{"t":1794358800,"m":1,"e":1},{"t":1794362400,"m":1,"e":1},{"t":1794366000,"m":1,"e":1},{"t":1794369600,"m":1,"e":1},{"t":1794373200,"m":1,"e":1},{"t":1794376800,"m":1,"e":1},{"t":1794380400,"m":1,"e":1},{"t":1794384000,"m":1,"e":1},{"t":1794387600,"m":1,"e":1},{"t":1794391200,"m":1,"e":1},{"t":1794394800,"m":1,"e":1},{"t":1794398400,"m":1,"e":1},{"t":1794402000,"m":1,"e":1},{"t":1794405600,"m":1,"e":1},{"t":1794409200,"m":1,"e":1},{"t":1794412800,"m":1,"e":1},{"t":1794416400,"m":1,"e":1},{"t":1794420000,"m":1,"e":1},{"t":1794423600,"m":1,"e":1},{"t":1794427200,"m":1,"e":1},{"t":1794430800,"m":1,"e":1},{"t":1794434400,"m":1,"e":1},{"t":1794438000,"m":1,"e":1},{"t":1794441600,"m":1,"e":1},{"t":1794445200,"m":1,"e":1},{"t":1794448800,"m":1,"e":1},{"t":1794452400,"m":1,"e":1},{"t":1794456000,"m":1,"e":1},{"t":1794459600,"m":1,"e":1},{"t":1794463200,"m":1,"e":1},{"t":1794466800,"m":1,"e":1},{"t":1794470400,"m":1,"e":1},{"t":1794474000,"m":1,"e":1},{"t":1794477600,"m":1,"e":1},{"t":1794481200,"m":1,"e":1},{"t":1794484800,"m":1,"e":1},{"t":1794488400,"m":1,"e":1},{"t":1794492000,"m":1,"e":1},{"t":1794495600,"m":1,"e":1},{"t":1794499200,"m":1,"e":1},{"t":1794502800,"m":1,"e":1},{"t":1794506400,"m":1,"e":1},{"t":1794510000,"m":1,"e":1},{"t":1794513600,"m":1,"e":1},{"t":1794517200,"m":1,"e":1},{"t":1794520800,"m":1,"e":1},{"t":1794524400,"m":1,"e":1},{"t":1794528000,"m":1,"e":1},{"t":1794531600,"m":1,"e":1},{"t":1794535200,"m":1,"e":1},{"t":1794538800,"m":1,"e":1},{"t":1794542400,"m":1,"e":1},{"t":1794546000,"m":1,"e":1},{"t":1794549600,"m":1,"e":1},{"t":1794553200,"m":1,"e":1},{"t":1794556800,"m":1,"e":1},{"t":1794560400,"m":1,"e":1},{"t":1794564000,"m":1,"e":1},{"t":1794567600,"m":1,"e":1},{"t":1794571200,"m":1,"e":1},{"t":1794574800,"m":1,"e":1},{"t":1794578400,"m":1,"e":1},{"t":1794582000,"m":1,"e":1},{"t":1794585600,"m":1,"e":1},{"t":1794589200,"m":1,"e":1},{"t":1794592800,"m":1,"e":1},{"t":1794596400,"m":1,"e":1},{"t":1794600000,"m":1,"e":1},{"t":1794603600,"m":1,"e":1},{"t":1794607200,"m":1,"e":1},{"t":1794610800,"m":1,"e":1},{"t":1794614400,"m":1,"e":1},{"t":1794618000,"m":1,"e":1},{"t":1794621600,"m":1,"e":1},{"t":1794625200,"m":1,"e":1},{"t":1794628800,"m":1,"e":1},{"t":1794632400,"m":1,"e":1},{"t":1794636000,"m":1,"e":1},{"t":1794639600,"m":1,"e":1},{"t":1794643200,"m":1,"e":1},{"t":1794646800,"m":1,"e":1},{"t":1794650400,"m":1,"e":1},{"t":1794654000,"m":1,"e":1},{"t":1794657600,"m":1,"e":1},{"t":1794661200,"m":1,"e":1},{"t":1794664800,"m":1,"e":1},{"t":1794668400,"m":1,"e":1},{"t":1794672000,"m":1,"e":1},{"t":1794675600,"m":1,"e":1},{"t":1794679200,"m":1,"e":1},{"t":1794682800,"m":1,"e":1},{"t":1794686400,"m":1,"e":1},{"t":1794690000,"m":1,"e":1},{"t":1794693600,"m":1,"e":1},{"t":1794697200,"m":1,"e":1},{"t":1794700800,"m":1,"e":1},{"t":1794704400,"m":1,"e":1},{"t":1794708000,"m":1,"e":1},{"t":1794711600,"m":1,"e":1},{"t":1794715200,"m":1,"e":1},{"t":1794718800,"m":1,"e":1},{"t":1794722400,"m":1,"e":1},{"t":1794726000,"m":1,"e":1},{"t":1794729600,"m":1,"e":1},{"t":1794733200,"m":1,"e":1},{"t":1794736800,"m":1,"e":1},{"t":1794740400,"m":1,"e":1},{"t":1794744000,"m":1,"e":1},{"t":1794747600,"m":1,"e":1},{"t":1794751200,"m":1,"e":1},{"t":1794754800,"m":1,"e":1},{"t":1794758400,"m":1,"e":1},{"t":1794762000,"m":1,"e":1},{"t":1794765600,"m":1,"e":1},{"t":1794769200,"m":1,"e":1},{"t":1794772800,"m":1,"e":1},{"t":1794776400,"m":1,"e":1},{"t":1794780000,"m":1,"e":1},{"t":1794783600,"m":1,"e":1},{"t":1794787200,"m":1,"e":1},{"t":1794790800,"m":1,"e":1},{"t":1794794400,"m":1,"e":1},{"t":1794798000,"m":1,"e":1},{"t":1794801600,"m":1,"e":1},{"t":1794805200,"m":1,"e":1},{"t":1794808800,"m":1,"e":1},{"t":1794812400,"m":1,"e":1},{"t":1794816000,"m":1,"e":1},{"t":1794819600,"m":1,"e":1},{"t":1794823200,"m":1,"e":1},{"t":1794826800,"m":1,"e":1},{"t":1794830400,"m":1,"e":1},{"t":1794834000,"m":1,"e":1},{"t":1794837600,"m":1,"e":1},{"t":1794841200,"m":1,"e":1},{"t":1794844800,"m":1,"e":1},{"t":1794848400,"m":1,"e":1},{"t":1794852000,"m":1,"e":1},{"t":1794855600,"m":1,"e":1},{"t":1794859200,"m":1,"e":1},{"t":1794862800,"m":1,"e":1},{"t":1794866400,"m":1,"e":1},{"t":1794870000,"m":1,"e":1},{"t":1794873600,"m":1,"e":1},{"t":1794877200,"m":1,"e":1},{"t":1794880800,"m":1,"e":1},{"t":1794884400,"m":1,"e":1},{"t":1794888000,"m":1,"e":1},{"t":1794891600,"m":1,"e":1},{"t":1794895200,"m":1,"e":1},{"t":1794898800,"m":1,"e":1},{"t":1794902400,"m":1,"e":1},{"t":1794906000,"m":1,"e":1},{"t":1794909600,"m":1,"e":1},{"t":1794913200,"m":1,"e":1},{"t":1794916800,"m":1,"e":1},{"t":1794920400,"m":1,"e":1},{"t":1794924000,"m":1,"e":1},{"t":1794927600,"m":1,"e":1},{"t":1794931200,"m":1,"e":1},{"t":1794934800,"m":1,"e":1},{"t":1794938400,"m":1,"e":1},{"t":1794942000,"m":1,"e":1}],"days":[{"d":20754,"l":100,"h":100},{"d":20755,"l":100,"h":100},{"d":20756,"l":100,"h":100},{"d":20757,"l":100,"h":100},{"d":20758,"l":100,"h":100},{"d":20759,"l":100,"h":100},{"d":20760,"l":100,"h":100},{"d":20761,"l":100,"h":100},{"d":20762,"l":100,"h":100},{"d":20763,"l":100,"h":100},{"d":20764,"l":100,"h":100},{"d":20765,"l":100,"h":100},{"d":20766,"l":100,"h":100},{"d":20767,"l":100,"h":100},{"d":20768,"l":100,"h":100},{"d":20769,"l":100,"h":100},{"d":20770,"l":100,"h":100},{"d":20771,"l":100,"h":100},{"d":20772,"l":100,"h":100},{"d":20773,"l":100,"h":100},{"d":20774,"l":100,"h":100}],"empties":{"found":64,"proven":true,"stretches":[{"from":1793217600,"to":1793217600,"wait":7200}],"last_found":1794942000,"waits":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600]}},"ceiling":{"good":[100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100,100],"starts":[1793145600,1794009600,1794873600],"count":21,"points":499,"day":20774},"gaps":{"first":1793145600,"waits":{"good":[3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600,3600],"starts":[1794801600,1794837600,1794873600,1794909600],"count":499},"longest":3600,"weekends":true}}
\.


--
-- Data for Name: crawl_heartbeats; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_heartbeats (source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse, totals, stop) FROM stdin;
catalog	29ea475e040b	listing		2026-12-27 13:41:42.018379+00	1798378902018379	1798378902000980	0	{"items":null,"errors":null,"http_429":null,"requests":null,"nulls":null}	
catalog	005910c6b358	listing		2026-12-27 13:41:42.106634+00	1798378902106634	1798378902110012	0	{"items":null,"errors":null,"http_429":null,"requests":null,"nulls":null}	
catalog	628b80e84033	listing		2026-12-27 13:41:42.226514+00	1798378902226514	1798378902213008	0	{"items":null,"errors":null,"http_429":null,"requests":null,"nulls":null}	
catalog	4cde0361fc96	listing		2026-12-27 13:41:42.31077+00	1798378902310770	1798378902300998	0	{"items":null,"errors":null,"http_429":null,"requests":null,"nulls":null}	
live	live-1			2026-12-27 13:41:45.299258+00	0	1798378905299010	0	{"items":420,"errors":null,"http_429":null,"requests":null,"nulls":null,"statuses":{"200":430,"403":61}}	stopped by hand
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
005910c6b358	catalog	1798378902128124
00df172882ab	whole	1798378902768195
020f73a57fb1	acked	1798378902359024
099d06029894	partly	1798378902854698
0d7a361cc0c3	early	1798378902620317
0f53ba2a0bca	early	1798378902509515
1e53dbe2ae09	proxy-b	1798378902948451
29ea475e040b	catalog	1798378902039889
48489a1e451e	early	1798378902538759
4cde0361fc96	catalog	1798378902330410
4f7708bd37d8	partly	1798378902822785
518d5b3a5406	whole	1798378902698293
5986635e5960	early	1798378902586268
628b80e84033	catalog	1798378902240651
674bfe0e8be4	proxy-a	1798378902916013
6c55b97119a3	whole	1798378902652428
8b5557521312	partly	1798378902799625
aa45e47006ad	acked	1798378902388432
aef2ff299e29	held	1798378902978385
archive-520	archive	1795017600000000
archive-521	archive	1795021200000000
archive-522	archive	1795024800000000
archive-523	archive	1795028400000000
archive-524	archive	1795032000000000
archive-525	archive	1795035600000000
archive-526	archive	1795039200000000
archive-527	archive	1795042800000000
archive-528	archive	1795046400000000
archive-529	archive	1795050000000000
archive-530	archive	1795053600000000
archive-531	archive	1795057200000000
archive-532	archive	1795060800000000
archive-533	archive	1795064400000000
archive-534	archive	1795068000000000
archive-535	archive	1795071600000000
archive-536	archive	1795075200000000
archive-537	archive	1795078800000000
archive-538	archive	1795082400000000
archive-539	archive	1795086000000000
archive-540	archive	1795089600000000
archive-541	archive	1795093200000000
archive-542	archive	1795096800000000
archive-543	archive	1795100400000000
archive-544	archive	1795104000000000
archive-545	archive	1795107600000000
archive-546	archive	1795111200000000
archive-547	archive	1795114800000000
archive-548	archive	1795118400000000
archive-549	archive	1795122000000000
archive-550	archive	1795125600000000
archive-551	archive	1795129200000000
archive-552	archive	1795132800000000
archive-553	archive	1795136400000000
archive-554	archive	1795140000000000
archive-555	archive	1795143600000000
archive-556	archive	1795147200000000
archive-557	archive	1795150800000000
archive-558	archive	1795154400000000
archive-559	archive	1795158000000000
archive-kept	archive	1798378901943614
c26aebf9c348	whole	1798378902743933
c3dea17dbdb7	acked	1798378902454523
cc84bb20dc86	partly	1798378902889778
d82c555aa251	acked	1798378902421259
e1dbd6b0f4e6	waiting	1798378903009174
2ea53f2fbfba	proxy-a	1798378903276998
4c926a26c954	acked	1798378903426339
555e316e9f3c	held	1798378903452204
787029339178	proxy-b	1798378903385453
830e04140fc8	whole	1798378903501599
96cd1469158d	partly	1798378903568066
9836b013efd4	partly	1798378903545955
c795863cfd11	whole	1798378903525068
dce140bef411	proxy-a	1798378903317903
e5d008dd033b	proxy-b	1798378903355457
faa00380a78c	proxy-a	1798378904942270
f99ba6382185	waiting	1798378905034298
\.


--
-- Data for Name: crawl_meta; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_meta (name, value) FROM stdin;
leader	"c6c60daa9e29"
last_pass	{"at":"2026-12-27T13:41:45.113827Z","complete_at":"2026-12-27T13:41:45.000207Z","took_ns":23409877,"error":"1 message could not be delivered and will be tried again; channel webhook: HTTP 403","ping":"withheld"}
pruned_at	"2026-12-27T13:41:43.153598Z"
\.


--
-- Data for Name: crawl_outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_outbox (id, event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, body, farewell) FROM stdin;
1	9a4c9300a0d0	webhook	acked	7b74f0f20359	1798378903607154	1798378903607154	sent	1		{"source":"acked","events":[{"id":"9a4c9300a0d0","kind":"fired","alert":{"id":"7b74f0f20359","source":"acked","rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"4c926a26c954","since":"2026-12-27T13:41:43.426339Z","since_run_id":"4c926a26c954","fired_at":"2026-12-27T13:41:43.426339Z","opened_at":"2026-12-27T13:41:43.426339Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"},"run":"Run 4c926a26c954 finished at 2026-12-27 13:41 UTC."}],"trend":[100,100,100,100,0],"last_good":{"run_id":"c3dea17dbdb7","at":"2026-12-27T13:41:42.454523Z","items":100},"part_of":"9a4c9300a0d0","remind_every":900000000000}	0
2	1b1426bb1e09 6972dbc9b8fa	webhook	partly	7568870eccc8 660a960514a9	1798378903607154	1798378903607154	sent	1		{"source":"partly","events":[{"id":"1b1426bb1e09","kind":"fired","alert":{"id":"7568870eccc8","source":"partly","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","opened_at":"2026-12-27T13:41:43.568066Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"},"run":"Run 96cd1469158d finished at 2026-12-27 13:41 UTC."},{"id":"6972dbc9b8fa","kind":"fired","alert":{"id":"660a960514a9","source":"partly","rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","opened_at":"2026-12-27T13:41:43.568066Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"},"run":"Run 96cd1469158d finished at 2026-12-27 13:41 UTC."}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"cc84bb20dc86","at":"2026-12-27T13:41:42.889778Z","items":100},"part_of":"1b1426bb1e09"}	0
3	9e740850a7db	webhook	proxy-a	688484725c8e	1798378903607154	1798378903607154	sent with its incident	1		{"source":"proxy-a","events":[{"id":"9e740850a7db","kind":"fired","alert":{"id":"688484725c8e","source":"proxy-a","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"dce140bef411","since":"2026-12-27T13:41:43.276998Z","since_run_id":"2ea53f2fbfba","fired_at":"2026-12-27T13:41:43.317903Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","opened_at":"2026-12-27T13:41:43.317903Z","incident":{"id":"90f97a80ce55","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-27T13:41:43.607154Z"},"heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z","announced_cause":"proxy"},"run":"Run dce140bef411 exited 1 at 2026-12-27 13:41 UTC.","quotes_error":true}],"trend":[100],"last_good":{"run_id":"674bfe0e8be4","at":"2026-12-27T13:41:42.916013Z","items":100},"error_lines":["requests.exceptions.ProxyError: Cannot connect to proxy"],"part_of":"9e740850a7db","incident_id":"90f97a80ce55"}	0
4	07575ccadf62	webhook	proxy-b	6abc75af1f16	1798378903607154	1798378903607154	sent with its incident	1		{"source":"proxy-b","events":[{"id":"07575ccadf62","kind":"fired","alert":{"id":"6abc75af1f16","source":"proxy-b","rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"787029339178","since":"2026-12-27T13:41:43.355457Z","since_run_id":"e5d008dd033b","fired_at":"2026-12-27T13:41:43.385453Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","opened_at":"2026-12-27T13:41:43.385453Z","incident":{"id":"90f97a80ce55","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-27T13:41:43.607154Z"},"heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z","announced_cause":"proxy"},"run":"Run 787029339178 exited 1 at 2026-12-27 13:41 UTC.","quotes_error":true}],"trend":[100],"last_good":{"run_id":"1e53dbe2ae09","at":"2026-12-27T13:41:42.948451Z","items":100},"error_lines":["requests.exceptions.ProxyError: Cannot connect to proxy"],"part_of":"07575ccadf62","incident_id":"90f97a80ce55"}	0
5	bbbbbdeac9b5	webhook	whole	0c935f1a68f3	1798378903607154	1798378903607154	sent	1		{"source":"whole","events":[{"id":"bbbbbdeac9b5","kind":"fired","alert":{"id":"0c935f1a68f3","source":"whole","rule":"volume","field":"","state":"firing","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"c795863cfd11","since":"2026-12-27T13:41:43.501599Z","since_run_id":"830e04140fc8","fired_at":"2026-12-27T13:41:43.525068Z","opened_at":"2026-12-27T13:41:43.525068Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:43.607154Z"},"run":"Run c795863cfd11 finished at 2026-12-27 13:41 UTC."}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"00df172882ab","at":"2026-12-27T13:41:42.768195Z","items":100},"part_of":"bbbbbdeac9b5"}	0
6	46afe4b6b372	webhook	partly	7568870eccc8	1798378904865980	1798378904865980	sent	1		{"source":"partly","events":[{"id":"46afe4b6b372","kind":"closed","alert":{"id":"7568870eccc8","source":"partly","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z","opened_at":"2026-12-27T13:41:43.568066Z","closed_at":"2026-12-27T13:41:44.86598Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.86598Z"},"run":"Run 96cd1469158d finished at 2026-12-27 13:41 UTC."}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"cc84bb20dc86","at":"2026-12-27T13:41:42.889778Z","items":100},"part_of":"46afe4b6b372"}	0
7	3726fa15cff7	webhook	whole	0c935f1a68f3	1798378904865980	1798378904865980	sent	1		{"source":"whole","events":[{"id":"3726fa15cff7","kind":"closed","alert":{"id":"0c935f1a68f3","source":"whole","rule":"volume","field":"","state":"ok","value":40,"threshold":50,"message":"40 items; expected at least 50 (50% of the median 100).","title":"volume dropped","severity":"warning","basis":"default","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector and pagination. If the site really has less, run crawl-checker accept.","run_id":"c795863cfd11","since":"2026-12-27T13:41:43.501599Z","since_run_id":"830e04140fc8","fired_at":"2026-12-27T13:41:43.525068Z","opened_at":"2026-12-27T13:41:43.525068Z","closed_at":"2026-12-27T13:41:44.86598Z","closed_by":"accepted","ending":"40 items; expected at least 20 (50% of the median 40).","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.86598Z"}}],"trend":[100,100,100,100,40,40],"last_good":{"run_id":"c795863cfd11","at":"2026-12-27T13:41:43.525068Z","items":40},"part_of":"3726fa15cff7"}	0
8	51951c770177	webhook	proxy-a	688484725c8e	1798378904977934	-1	held for the end of its incident	0		{"source":"proxy-a","events":[{"id":"51951c770177","kind":"closed","alert":{"id":"688484725c8e","source":"proxy-a","rule":"failed","field":"","state":"ok","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","basis":"default","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"dce140bef411","since":"2026-12-27T13:41:43.276998Z","since_run_id":"2ea53f2fbfba","fired_at":"2026-12-27T13:41:43.317903Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy","opened_at":"2026-12-27T13:41:43.317903Z","closed_at":"2026-12-27T13:41:44.94227Z","closed_by":"recovered","ending":"The latest run succeeded.","incident":{"id":"90f97a80ce55","cause":"proxy","shared":"a failing proxy","joined_at":"2026-12-27T13:41:43.607154Z"},"heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:44.977934Z","announced_cause":"proxy"},"quotes_error":true}],"trend":[100,100],"last_good":{"run_id":"faa00380a78c","at":"2026-12-27T13:41:44.94227Z","items":100},"part_of":"51951c770177","incident_id":"90f97a80ce55"}	0
9	cd072e4161a6	webhook	waiting	4b7497ba8111	1798378905090430	0		1	HTTP 403	{"source":"waiting","events":[{"id":"cd072e4161a6","kind":"fired","alert":{"id":"4b7497ba8111","source":"waiting","rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","basis":"default","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"f99ba6382185","since":"2026-12-27T13:41:45.034298Z","since_run_id":"f99ba6382185","fired_at":"2026-12-27T13:41:45.034298Z","opened_at":"2026-12-27T13:41:45.034298Z","heard":["webhook"],"announced_at":"2026-12-27T13:41:45.09043Z","told_at":"2026-12-27T13:41:45.09043Z"},"run":"Run f99ba6382185 finished at 2026-12-27 13:41 UTC."}],"trend":[100,0],"last_good":{"run_id":"e1dbd6b0f4e6","at":"2026-12-27T13:41:43.009174Z","items":100},"part_of":"cd072e4161a6"}	0
10	255472daabe6	webhook	gone	74ac60366b84	1798378905164473	0		0		{"source":"gone","events":[{"id":"255472daabe6","kind":"closed","alert":{"id":"74ac60366b84","source":"gone","rule":"volume","field":"","state":"unknown","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","basis":"default","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"97faea74dcb8","since":"2026-12-27T13:41:43.478628Z","since_run_id":"97faea74dcb8","fired_at":"2026-12-27T13:41:43.478628Z","opened_at":"2026-12-27T13:41:43.478628Z","closed_at":"2026-12-27T13:41:45.164473Z","closed_by":"forgotten","heard":["webhook"],"announced_at":"2026-12-27T13:41:43.607154Z","told_at":"2026-12-27T13:41:45.164473Z"}}],"part_of":"255472daabe6"}	1
\.


--
-- Data for Name: crawl_phases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_phases (run_id, since, phase) FROM stdin;
29ea475e040b	1798378902018379	listing
005910c6b358	1798378902106634	listing
628b80e84033	1798378902226514	listing
4cde0361fc96	1798378902310770	listing
\.


--
-- Data for Name: crawl_pruned; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_pruned (id, source, week_end, runs, body) FROM stdin;
1	archive	1793232000000000	24	\\x1f8b08000000000000ffd4d6c16abb4010c7f1fbff31e66cc0dfc418dde7f89f5a8a886ec9d244d3ddb5144adebd24607a2a9d39b43020cace78d9efe9f3f8417199c8dd3e5d18c9511f874378f39b920a4af31207ff35bc8e721fb31fbb3e93232eb9dea0dc70f3bf2cdded79a0829ec314d2e1879f52eef392c8d1fc420545dfa77922372dc76341fe3de46e9847bf0ec625f639cc5397fcb0ce42f6a7440e6559908f718e69dd1c723e7715b7eb39fad7c5a77cdf5fdff743389de7eb8dc8e5b8f8cba5f83e099449204902d3495899842549d87492ad32c95692646b3a49a54c52499254a693ec94497692243bd3496a65925a92a4369d64af4cb29724d99b4ed228933492248de924ad32492b49d29a4e02255f21e12b8cf355e95748fc0adb7e8512b0900016b6010ba56021112c6c0b164ac2424258d8262c948685c4b0b06d5828110b0962611bb1502a1612c5c2b662a1642c248c856dc642e958481c0bdb8e65a56359e258fe05c7fe5d11a56259a258b6ad58562a96258a65db8a65a56259a25836a0d8a77f9f010000ffff402c6cdbd6190000
2	archive	1793836800000000	168	\\x1f8b08000000000000ffd49d418be3461484eff9197db641afbb6724f977e494100633a33026bbe38d2c8740d8ff1ee4c76ca01bf2aa8e0521cb7adfa5ea20bee63bd4afffa4f5fe914e8f3f5e2e6fe994ceebebfbe5afe5986b3aa4dbf5bebe2efffdbaffb49dd76d797b396fe994f2909f8f361cf3fcf3309c1efffd920ee9f7cbc7e5f61e1cddb6f376bfa553bafe910e695dceb7eb473a7ddcbf7c39a4e5efcbf6f27a7d5b3e7f78bbafe7ed72fd78b92daf9fbf5db6e5eb2d9d6c180e6959d7eb7afbfc97f76dfbf652f3fcf9f775f9f3bedcb61fffbeffffc75f2e5fbf5df744e9b4adf7e5fbf7c3ff74f24476624827a6ddc933d949463ac9da9d8c642705e9a4687732919d54a493aaddc94c76f28474f224dd4919c84e9e914e9eb53b31b29311e964d4ee24939d4c482793762785ec64463a99b53b2139d6108e356d8e2d24c71ac2b1a6cdb185e4584338d6b439b6901c6b08c79a36c71692630de158d3e6d84272ac211c6bda1c5b498e3584634d9b632bc9b18670ac69736c2539d6108e356d8ead24c71ac2b1a6cdb195e4d88c706cd6e6d84a726c4638366b736c253936231c9bb539b6921c9b118ecdda1c5b198e2d03e0779a23c54e188edde386df93e648b093278663f7b8e1f7a43952ec84e1d83d6ef83d698e143b6138768f1bbe8b9b23c54e188edde386efe2e648b1138663f7b8e1bbb83952ec84e1d83d6ef82e6e8e143b6138768f1bbe8b9b23c54e188edde386efe2e648b113926363bfd31c297642726cec779a23c14e9e498e8dfd4e73a4d809c9b1b1df698e143b213936f63bcd91622724c7c67ea73952ec84e4d8d8ef34478a9d901c1bfb9de648b113926363bfd31c297642726cec779a23c54e488e8dfd4e73a4d809c9b1b1df698e043b19498e8dfd4e73a4d809c9b1b1df698e143ba138d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a438d610bf63ea7e67a238d610bf63ea7e67a238d610bf63ea7e67223916f03ba6ee7726926301bf63ea7e67223916f03ba6ee7726926301bf63ea7e67223916f03ba6ee7726926301bf63ea7e67223916f03ba6ee7726926301bf63ea7e67263916f03ba6ee7766926301bf63ea7e67263916f03ba6ee7766926301bf63ea7e67263916f03ba6ee7766926301bf63ea7e67c639d68e43ec77ba23c54e708ef5b8c1f7a43b52ec04e7588f1b7c4fba23c54e708ef5b8c1f7a43b12ecc4061c643d6ff030ee8e244bc149d6f3062fe3ee48b2141c653d6ff034ee8e244bc159d6f3066fe3ee48b2141c663d6ff038ee8e244bc169d6f306afe3ee48b214126723cdd31d499642f26ce479ba23c95248a08d444f7724590a49b491e9e98e144b31926823d5d31d499642126de47aba23c95248a28d644f7724590a49b491ede98e244b218936d23ddd91642924d146bea73b922c8524da48f8744792a590441b199fee48b214926823e5d31d499642126de47cba23c5523245b419913e595dfa58a6883623d627ab5b1fcb14d16644fb6475ed639922da8c789f2cef7d88a12fcf1bbf92b3bcf72196be3c6ffc4acef2de8798faf2bcf12b39cb7b1f62ebcbf3c6afe42cef7d88b12fcf1bbf92b3bcf721d6be3c6ffc4acef2de8798fb7ae405bc4f96f73ec4de97e7458856ddfb10835f9e17215a75ef432c7e795e8468d5bd0f31f9e57911a255f73ec4e697e7458856ddfb10a35f9e17215a75ef43ac7e795e8468d5bd0f31fbe57911a255f73ec4ee97e7458856ddfb10c35f8fbc80f7c9f2de8758fef2bc08d1aa7b1f62facbf32244abee7d88ed2fcf8b10adbaf721c6bfec3814c4fb1479ef43ac7f79def89b52e4bd0f31ffe579e36f4a91f73ec4fe97e78dbf2945defb1003609e377e251779ef432c8079def8955ce4bd0f3101e679e3577291f73ec40698e78d5fc945defb1023609e377e251779ef43ac8079def8955ce4bd0f3103f6c80b789f22ef7d881d30cf8b10adbaf72186c03c2f42b4eade875802f3bc08d1aa7b1f620accf32244abee7d882d30cf8b10adbaf721c6c03c2f42b4eade875803f3bc08d1aa7b1f620eccf32244abee7d883d30cf8b10adbaf72106c11e7901ef53e4bd0fb108e67911a255f73ec42498e7458856ddfb109b609e17215a75ef438c82d971a888f7a9f2de875805f3bcf137a5ca7b1f6216ccf3c6df942aef7d885d30cf1b7f53aabcf72186c13c6ffc4aaef2de875806f3bcf12bb9ca7b1f621accf3c6afe42aef7d886d30cf1bbf92abbcf721c6c13c6ffc4aaef2de875807f3bcf12bb9ca7b1f621eec9117f03e55defb10fb609e17215a75ef430c84795e8468d5bd0fb110e67911a255f73ec44498e7458856ddfb101b619e17215a75ef438c84795e8468d5bd0fb112e67911a255f73ec44c98e7458856ddfb103b619e17215a75ef430c853df202dea7ca7b1f6229ccf32244abee7d88a930cf8b10adbaf721b6c23c2f42b40adee7b79ffe0d0000ffff7c8071787eb50000
3	archive	1794441600000000	168	\\x1f8b08000000000000ffd4ddc16a1c4710c6f17b1e63ce324c75cf5457ed73e49410c4224dd0125bebecce8640f0bb8736c88139a4bfeff84188b1dc97aa83f80fbf43fdfacf747bbc4fa7ef7f3c5f5ea7d374bebdbc5dfeda3e5996e969ba5f1fb797edbf1ff71fede7dbbebd3e9ff7e93495b9f827b34ff3faf33c9fbefff7cbf434fd7e79bfdcdf068feefb797fdca7d374fd637a9a6edbf97e7d9f4eef8fcf9f9fa6edefcbfefc727ddd3e7ef0fab89df7cbf5fdf9bebd7cfcecb26f5feed3c9e6f969da6eb7ebedfef12f6ffbfef57929f9f1f7dbf6e763bbef3ffebdffffc75f2e5fbe5efb44d369bf3db66fdf9efe6f29955c8a214b31f1a52ce4520ab29422be94955c4a459652c597e2e4521664298bf8521ab9941559ca2abe942097e2c8525c7c29492ea5214b69d24b29f34c2e2590a584f8528c5c4a224b49f1a590456b48d19a76d196992c5a438ad6b48bb6cc64d11a52b4a65db465268bd690a235eda22d3359b48614ad69176d99c9a235a4684dbb68cb4c16ad21456bda455b66b2680d295a132f5a238bd690a235f1a235b2680d295a132f5a238bb620455bc48bd6c8a22d48d116f1a235b2680b52b445bc688d2cda82146d112f5aa38ad611f77175f7294615ad23eee3eaee538c2a5a47dcc7d5dda71855b48eb88fabbb4f2954d13ae23eaeee3ea55045eb88fbb8bafb944215ad23eee3eaee530a55b48eb88fcbbb4fa18ad611f77179f72954d13ae23e2eef3e852c5ac07d5cde7d0a59b480fbb8bcfb14b26801f77179f72964d102eee3f2ee53c9a205dcc7e5dda792450bb88fcbbb4f258b16701f97779f4a162de03e2eef3e952c5ac07d5cde7d2a59b480fbb8bcfb54b26801f77179f7a964d102eee3f2ee53c9a205dcc7e5dda792450bb88fcbbbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf42156d43dca7c9bbcf4a162de03e4dde7d56b26801f769f2eeb392450bb84f93779f952c5ac07d9abcfbac64d102eed3e4dd67258b16709f26ef3e2b59b480fb3479f759c9a205dca7c9bbcf4a162de03e4dde7d56b26801f769f2eee364d102eed3e4ddc7c9a205dca7c9bb8f93450bb84f93771f278b16709f26ef3e4e156d20ee13f2eee354d106e23e21ef3e4e156d20ee13f2eee354d106e23e21ef3e4e156d20ee13f2eee354d106e23e21ef3e8d2ada40dc27e4dda751451b88fb84bcfb34aa6803719f90779f46156d20ee13f2eed3c8a205dc27e4dda791450bb84fc8bb4f238b16709f90779f46162de03e21ef3e8d2c5ac07d42de7d1a59b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0459b480fb84bcfb0455b489b84fcabb4f50459b88fba4bcfb2455b489b84fcabb4f52459b88fba4bcfb7037c312719f94771fee665822ee93f2eec3dd0c4bc47d52de7db89b6189b84fcabb0f77332c11f74979f7e16e8625e23e29ef3edccdb044dc27e5dd87bb199688fba4bafb54ee665822ee93eaee53b99b6189b84faabb4fe56e8625e23ea9ee3e95bb199688fba4bafb54ee665822ee93eaee53b99b6189b84faabb4fe56e8625e23ea9ee3e95bb199688fba4bafb54ee665822ee93eaee53b99b6189b84faabb4fe56e8625e23ea9ee3e95bb199688fba4bafb54ea6698cd80fb1c1e492e8529da3eeff077cae191e45298a2edf30e7fa71c1e492e8529da3eeff077cae191e45298a2edf30ebf920f8f2497c2146d9f77f8957c7824b914a668fbbcc3afe4c323c9a53045dbe71d7e251f1e292e85ba19d6e71d7e251f1e492e8529da3eeff02bf9f048722964d18edde7f048722964d18edde7f048722964d18edde7f048722964d18edde7f048722964d18edde7f048722964d18edde7f048722964d18edde7f048722964d18edde7f0487129d4cdb03e2f52b4eaee43dd0cebf32245abee3ed4cd309b01f7393c925c0a59b463f7393c925c0a59b463f7393c925c0a59b463f7393c925c0a55b486b88fc9bb0f7533accf3bfe9d62f2ee43dd0cebf38e7fa798bcfb5037c3fabce3df2926ef3ed4cdb03eeff82bd9e4dd87ba19d6e71d7f259bbcfb5037c3fabce3af6493771fea66589f77fc956cf2ee43dd0cebf38ebf924dde7da89b617ddef157b2c9bb0f7533cc0c711f93771fea66589f17295a75f7a16e86f57991a255771fea66589f17295a75f7a16e86f57991a255771fea66589f17295a75f7a16e86f57991a255771fea66589f17295a75f7a16e86f57991a255771fea66589f17295a75f7a16e869921ee63f2ee43dd0cebf32245abee3ed4cdb03e2f52b4eaee43dd0cebf32245abe03ebffdf46f000000ffffbf687426cab50000
4	archive	1795046400000000	160	\\x1f8b08000000000000ffd4ddcf6a1b671fc5f1fd7b19b376609ee7f777741defaaa518614f896862a5d2a8144aeebd24e074d79eb33c606c34e38d7eab2f7c16e7e7bf96dbe36d397dfff37c795d4ecbf9f6f2f1f2c7fec1725d9e96fbf5717bd9ff79fcedd171be1dfbebf3f9584ecb5c677e18e3c398ff5fd7d3f79f9f96a7e5d7cbdbe5fef13ffee97e9c8fc77d392dd7df96a7e5b69fefd7b7e5f4f6f8f4e969d9ffbc1ccf2fd7d7fdfdc1ebe3763e2ed7b7e7fbfef2feec72ec9fefcb69acebd3b2df6ed7dbfdfdcdc7e3f8f2ec737bff7cdb7f7fecf7e3c7fb6fbf7f7cb87cfe72fdf68d96d3717bec5fbf3efddb51067994811c65881f65924799c851a6f8518c3c8a214731f1a3387914478ee2e24709f228811c25c48f92e45112394a8a1fa5c8a3147294123f4a934769e4282d7e948d3cca861c65d33e4a91453b90a21de2455b64d10ea4688778d11659b40329da215eb44516ed408a7688176d91453b90a21de2455b64d10ea4688778d11659b40329da215eb44516ed408a7688176d91453b90a21de2455b64d10ea4688778d13659b41329da295eb44d16ed448a768a176d93453b91a29de245db64d14ea468a778d13655b486b88fc9bb4f53456b88fb98bcfb3455b486b88fc9bb4f53456b88fb98bcfb3455b486b88fc9bb4f53456b88fb98bcfb6c54d11ae23e26ef3e1b55b486b88fc9bbcf4615ad21ee63f2eeb351456b88fb98bcfb6c64d102ee63f2eeb391450bb88fc9bbcf46162de03e26ef3e1b59b480fb98bcfb6c64d102ee63f2eeb391450bb88fa9bb8faf64d102ee63eaeee32b59b480fb98bafbf84a162de03ea6ee3ebe92450bb88fa9bb8faf64d102ee63eaeee32b59b480fb98bafbf84a162de03ea6ee3ebe92450bb88fa9bb8faf54d13ae23eaeee3ebe5245eb88fbb8bafbf8a08ad611f77175f7f14115ad23eee3eaeee3832a5a47dcc7d5ddc70755b48eb88fabbb8f0faa681d711f57771f1f54d13ae23eaeee3e3ea8a275c47d5cdd7d7c5045eb88fbb8bafbf8208b16701f57771f1f64d102eee3eaeee3932c5ac07d5cdd7d7c92450bb88fabbb8f4fb26801f77175f7f149162de03e2eef3e932c5ac07d5cde7d2659b480fbb8bcfb4cb26801f77179f79964d102eee3f2ee33c9a205dcc7e5dd6792450bb88fcbbb8f91450bb88fcbbb8f91450bb88fcbbb8f51451b88fb84bcfb1855b481b84fc8bb8f51451b88fb84bcfb1855b481b84fc8bb8f51451b88fb84bcfb1855b481b84fc8bb8f51451b88fb84bcfb1855b481b84fc8bb8f53451b88fb84bcfb3855b481b84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb8f93450bb84fc8bb4f90450bb84fc8bb4f90450bb84fc8bb4f90450bb84fc8bb4f90450bb84fc8bb4f90450bb84fc8bb4f90450bb84fc8bb4f50459b88fba4bcfb0455b489b84fcabb4f50459b88fba4bcfb0455b489b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7199688fba4bcfb709b6189b84fcabb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fc9bb0fb7195688fb94bcfb709b6185b84fa9bb4f709b6185b84fa9bb4f709b6185b84fa9bb4f709b6185b84fa9bb4f709b6185b84fa9bb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84fabbb4f709b618db84f4bb8cf2ffffb3b0000ffff5600a81622ad0000
\.


--
-- Data for Name: crawl_queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_queue (id, run_id, source) FROM stdin;
80	ba3804bc044d	early
81	live-1	live
\.


--
-- Data for Name: crawl_run_details; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_run_details (run_id, detail, is_excluded, is_accepted, presumed, output, accepted_findings) FROM stdin;
archive-520	{"imported":true}	0	0	0		
archive-521	{"imported":true}	0	0	0		
archive-522	{"imported":true}	0	0	0		
archive-523	{"imported":true}	0	0	0		
archive-524	{"imported":true}	0	0	0		
archive-525	{"imported":true}	0	0	0		
archive-526	{"imported":true}	0	0	0		
archive-527	{"imported":true}	0	0	0		
archive-528	{"imported":true}	0	0	0		
archive-529	{"imported":true}	0	0	0		
archive-530	{"imported":true}	0	0	0		
archive-531	{"imported":true}	0	0	0		
archive-532	{"imported":true}	0	0	0		
archive-533	{"imported":true}	0	0	0		
archive-534	{"imported":true}	0	0	0		
archive-535	{"imported":true}	0	0	0		
archive-536	{"imported":true}	0	0	0		
archive-537	{"imported":true}	0	0	0		
archive-538	{"imported":true}	0	0	0		
archive-539	{"imported":true}	0	0	0		
archive-540	{"imported":true}	0	0	0		
archive-541	{"imported":true}	0	0	0		
archive-542	{"imported":true}	0	0	0		
archive-543	{"imported":true}	0	0	0		
archive-544	{"imported":true}	0	0	0		
archive-545	{"imported":true}	0	0	0		
archive-546	{"imported":true}	0	0	0		
archive-547	{"imported":true}	0	0	0		
archive-548	{"imported":true}	0	0	0		
archive-549	{"imported":true}	0	0	0		
archive-550	{"imported":true}	0	0	0		
archive-551	{"imported":true}	0	0	0		
archive-552	{"imported":true}	0	0	0		
archive-553	{"imported":true}	0	0	0		
archive-554	{"imported":true}	0	0	0		
archive-555	{"imported":true}	0	0	0		
archive-556	{"imported":true}	0	0	0		
archive-557	{"imported":true}	0	0	0		
archive-558	{"imported":true}	0	0	0		
archive-559	{"imported":true}	0	0	0		
29ea475e040b	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_bytes":22470656,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true,"profile":{"version":1,"items":40,"digest":"39a17e6b73","repeats":{"of":40,"distinct":40},"item":"/p/1","fields":[{"name":"price","kinds":["number"],"values":40,"distinct":40,"digest":"e1315a70d8","stamp":"serial","numbers":40,"scale":1.4624,"range":{"min":10,"median":29,"max":49},"examples":{"usual_size":{"item":"/p/19","value":"29"}}},{"name":"url","kinds":["text"],"values":40,"distinct":40,"digest":"5b5dc30951","length":5,"examples":{"no_number":{"value":"/p/1"}}}]},"sample_items":["{\\"url\\":\\"/p/0\\",\\"price\\":10}","{\\"url\\":\\"/p/1\\",\\"price\\":11}","{\\"url\\":\\"/p/2\\",\\"price\\":12}"]}	0	0	0	event=stats status.200=41 status.404=1\n	
005910c6b358	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_bytes":21590016,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true,"profile":{"version":1,"items":40,"digest":"f39d79792d","repeats":{"of":40,"distinct":40},"item":"/p/36","fields":[{"name":"price","kinds":["number"],"values":40,"distinct":40,"digest":"1ac6dba1d6","stamp":"serial","numbers":40,"scale":1.4771,"range":{"min":11,"median":30,"max":50},"examples":{"usual_size":{"value":"47"}}},{"name":"url","kinds":["text"],"values":40,"distinct":40,"digest":"5b5dc30951","length":5,"examples":{"no_number":{"value":"/p/36"}}}]},"sample_items":["{\\"url\\":\\"/p/0\\",\\"price\\":11}","{\\"url\\":\\"/p/1\\",\\"price\\":12}","{\\"url\\":\\"/p/2\\",\\"price\\":13}"]}	0	0	0	event=stats status.200=41 status.404=1\n	
628b80e84033	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_bytes":22437888,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true,"profile":{"version":1,"items":40,"digest":"8d262b6ece","repeats":{"of":40,"distinct":40},"item":"/p/19","fields":[{"name":"price","kinds":["number"],"values":40,"distinct":40,"digest":"8bc020d206","stamp":"serial","numbers":40,"scale":1.4914,"range":{"min":12,"median":31,"max":51},"examples":{"usual_size":{"value":"31"}}},{"name":"url","kinds":["text"],"values":40,"distinct":40,"digest":"5b5dc30951","length":5,"examples":{"no_number":{"value":"/p/19"}}}]},"sample_items":["{\\"url\\":\\"/p/0\\",\\"price\\":12}","{\\"url\\":\\"/p/1\\",\\"price\\":13}","{\\"url\\":\\"/p/2\\",\\"price\\":14}"]}	0	0	0	event=stats status.200=41 status.404=1\n	
4cde0361fc96	{"nulls":{"price":0,"url":0},"statuses":{"200":41,"404":1},"exit_code":0,"host":"scraper-host","peak_memory_bytes":22339584,"origins":{"errors":"event lines","http_429":"event=stats","items":"feed /srv/crawlwatch/out.jl","nulls":"feed /srv/crawlwatch/out.jl","statuses":"event=stats"},"items_found":"JSON Lines, an item on each line","profiled":true,"profile":{"version":1,"items":40,"digest":"19be70fea3","repeats":{"of":40,"distinct":40},"item":"/p/12","fields":[{"name":"price","kinds":["number"],"values":40,"distinct":40,"digest":"98932932b9","stamp":"serial","numbers":40,"scale":1.5051,"range":{"min":13,"median":32,"max":52},"examples":{"usual_size":{"value":"25"}}},{"name":"url","kinds":["text"],"values":40,"distinct":40,"digest":"5b5dc30951","length":5,"examples":{"no_number":{"value":"/p/12"}}}]},"sample_items":["{\\"url\\":\\"/p/0\\",\\"price\\":13}","{\\"url\\":\\"/p/1\\",\\"price\\":14}","{\\"url\\":\\"/p/2\\",\\"price\\":15}"]}	0	0	0	event=stats status.200=41 status.404=1\n	
020f73a57fb1	{"nulls":{"price":0}}	0	0	0		
aa45e47006ad	{"nulls":{"price":0}}	0	0	0		
d82c555aa251	{"nulls":{"price":0}}	0	0	0		
c3dea17dbdb7	{"nulls":{"price":0}}	0	0	0		
0f53ba2a0bca	{"nulls":{"price":0}}	0	0	0		
48489a1e451e	{"nulls":{"price":0}}	0	0	0		
5986635e5960	{"nulls":{"price":0}}	0	0	0		
0d7a361cc0c3	{"nulls":{"price":0}}	0	0	0		
6c55b97119a3	{"nulls":{"price":0}}	0	0	0		
518d5b3a5406	{"nulls":{"price":0}}	0	0	0		
c26aebf9c348	{"nulls":{"price":0}}	0	0	0		
00df172882ab	{"nulls":{"price":0}}	0	0	0		
8b5557521312	{"nulls":{"price":0}}	0	0	0		
4f7708bd37d8	{"nulls":{"price":0}}	0	0	0		
099d06029894	{"nulls":{"price":0}}	0	0	0		
cc84bb20dc86	{"nulls":{"price":0}}	0	0	0		
2ea53f2fbfba	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_bytes":19423232,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n	
dce140bef411	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_bytes":19685376,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n	
e5d008dd033b	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_bytes":22175744,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n	
787029339178	{"reason":"exit","exit_code":1,"host":"scraper-host","peak_memory_bytes":19423232,"error":{"kind":"proxy","line":"requests.exceptions.ProxyError: Cannot connect to proxy","fatal":true}}	0	0	0	Traceback (most recent call last):\n  File "scrape.py", line 1, in <module>\nrequests.exceptions.ProxyError: Cannot connect to proxy\n	
830e04140fc8	{"nulls":{"price":0}}	0	0	0		
c795863cfd11	{"nulls":{"price":0}}	0	1	0		
9836b013efd4	{"nulls":{"price":20}}	0	0	0		
96cd1469158d	{"nulls":{"price":20}}	0	0	0		[{"rule":"volume","field":""}]
\.


--
-- Data for Name: crawl_runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_runs (run_id, source, started_at, finished_at, status, items, errors, http_429) FROM stdin;
archive-520	archive	2026-11-18 16:00:00+00	2026-11-18 16:00:00+00	ok	100	\N	\N
archive-521	archive	2026-11-18 17:00:00+00	2026-11-18 17:00:00+00	ok	100	\N	\N
archive-522	archive	2026-11-18 18:00:00+00	2026-11-18 18:00:00+00	ok	100	\N	\N
archive-523	archive	2026-11-18 19:00:00+00	2026-11-18 19:00:00+00	ok	100	\N	\N
archive-524	archive	2026-11-18 20:00:00+00	2026-11-18 20:00:00+00	ok	100	\N	\N
archive-525	archive	2026-11-18 21:00:00+00	2026-11-18 21:00:00+00	ok	100	\N	\N
archive-526	archive	2026-11-18 22:00:00+00	2026-11-18 22:00:00+00	ok	100	\N	\N
archive-527	archive	2026-11-18 23:00:00+00	2026-11-18 23:00:00+00	ok	100	\N	\N
archive-528	archive	2026-11-19 00:00:00+00	2026-11-19 00:00:00+00	ok	100	\N	\N
archive-529	archive	2026-11-19 01:00:00+00	2026-11-19 01:00:00+00	ok	100	\N	\N
archive-530	archive	2026-11-19 02:00:00+00	2026-11-19 02:00:00+00	ok	100	\N	\N
archive-531	archive	2026-11-19 03:00:00+00	2026-11-19 03:00:00+00	ok	100	\N	\N
archive-532	archive	2026-11-19 04:00:00+00	2026-11-19 04:00:00+00	ok	100	\N	\N
archive-533	archive	2026-11-19 05:00:00+00	2026-11-19 05:00:00+00	ok	100	\N	\N
archive-534	archive	2026-11-19 06:00:00+00	2026-11-19 06:00:00+00	ok	100	\N	\N
archive-535	archive	2026-11-19 07:00:00+00	2026-11-19 07:00:00+00	ok	100	\N	\N
archive-536	archive	2026-11-19 08:00:00+00	2026-11-19 08:00:00+00	ok	100	\N	\N
archive-537	archive	2026-11-19 09:00:00+00	2026-11-19 09:00:00+00	ok	100	\N	\N
archive-538	archive	2026-11-19 10:00:00+00	2026-11-19 10:00:00+00	ok	100	\N	\N
archive-539	archive	2026-11-19 11:00:00+00	2026-11-19 11:00:00+00	ok	100	\N	\N
archive-540	archive	2026-11-19 12:00:00+00	2026-11-19 12:00:00+00	ok	100	\N	\N
archive-541	archive	2026-11-19 13:00:00+00	2026-11-19 13:00:00+00	ok	100	\N	\N
archive-542	archive	2026-11-19 14:00:00+00	2026-11-19 14:00:00+00	ok	100	\N	\N
archive-543	archive	2026-11-19 15:00:00+00	2026-11-19 15:00:00+00	ok	100	\N	\N
archive-544	archive	2026-11-19 16:00:00+00	2026-11-19 16:00:00+00	ok	100	\N	\N
archive-545	archive	2026-11-19 17:00:00+00	2026-11-19 17:00:00+00	ok	100	\N	\N
archive-546	archive	2026-11-19 18:00:00+00	2026-11-19 18:00:00+00	ok	100	\N	\N
archive-547	archive	2026-11-19 19:00:00+00	2026-11-19 19:00:00+00	ok	100	\N	\N
archive-548	archive	2026-11-19 20:00:00+00	2026-11-19 20:00:00+00	ok	100	\N	\N
archive-549	archive	2026-11-19 21:00:00+00	2026-11-19 21:00:00+00	ok	100	\N	\N
archive-550	archive	2026-11-19 22:00:00+00	2026-11-19 22:00:00+00	ok	100	\N	\N
archive-551	archive	2026-11-19 23:00:00+00	2026-11-19 23:00:00+00	ok	100	\N	\N
archive-552	archive	2026-11-20 00:00:00+00	2026-11-20 00:00:00+00	ok	100	\N	\N
archive-553	archive	2026-11-20 01:00:00+00	2026-11-20 01:00:00+00	ok	100	\N	\N
archive-554	archive	2026-11-20 02:00:00+00	2026-11-20 02:00:00+00	ok	100	\N	\N
archive-555	archive	2026-11-20 03:00:00+00	2026-11-20 03:00:00+00	ok	100	\N	\N
archive-556	archive	2026-11-20 04:00:00+00	2026-11-20 04:00:00+00	ok	100	\N	\N
archive-557	archive	2026-11-20 05:00:00+00	2026-11-20 05:00:00+00	ok	100	\N	\N
archive-558	archive	2026-11-20 06:00:00+00	2026-11-20 06:00:00+00	ok	100	\N	\N
archive-559	archive	2026-11-20 07:00:00+00	2026-11-20 07:00:00+00	ok	100	\N	\N
archive-kept	archive	2026-12-27 13:41:41.943614+00	2026-12-27 13:41:41.943614+00	ok	100	\N	\N
29ea475e040b	catalog	2026-12-27 13:41:41.972537+00	2026-12-27 13:41:42.039889+00	ok	40	0	0
005910c6b358	catalog	2026-12-27 13:41:42.067471+00	2026-12-27 13:41:42.128124+00	ok	40	0	0
628b80e84033	catalog	2026-12-27 13:41:42.173862+00	2026-12-27 13:41:42.240651+00	ok	40	0	0
4cde0361fc96	catalog	2026-12-27 13:41:42.274074+00	2026-12-27 13:41:42.33041+00	ok	40	0	0
020f73a57fb1	acked	2026-12-27 13:41:42.359024+00	2026-12-27 13:41:42.359024+00	ok	100	\N	\N
aa45e47006ad	acked	2026-12-27 13:41:42.388432+00	2026-12-27 13:41:42.388432+00	ok	100	\N	\N
d82c555aa251	acked	2026-12-27 13:41:42.421259+00	2026-12-27 13:41:42.421259+00	ok	100	\N	\N
c3dea17dbdb7	acked	2026-12-27 13:41:42.454523+00	2026-12-27 13:41:42.454523+00	ok	100	\N	\N
0f53ba2a0bca	early	2026-12-27 13:41:42.509515+00	2026-12-27 13:41:42.509515+00	ok	100	\N	\N
48489a1e451e	early	2026-12-27 13:41:42.538759+00	2026-12-27 13:41:42.538759+00	ok	100	\N	\N
5986635e5960	early	2026-12-27 13:41:42.586268+00	2026-12-27 13:41:42.586268+00	ok	100	\N	\N
0d7a361cc0c3	early	2026-12-27 13:41:42.620317+00	2026-12-27 13:41:42.620317+00	ok	100	\N	\N
6c55b97119a3	whole	2026-12-27 13:41:42.652428+00	2026-12-27 13:41:42.652428+00	ok	100	\N	\N
518d5b3a5406	whole	2026-12-27 13:41:42.698293+00	2026-12-27 13:41:42.698293+00	ok	100	\N	\N
c26aebf9c348	whole	2026-12-27 13:41:42.743933+00	2026-12-27 13:41:42.743933+00	ok	100	\N	\N
00df172882ab	whole	2026-12-27 13:41:42.768195+00	2026-12-27 13:41:42.768195+00	ok	100	\N	\N
8b5557521312	partly	2026-12-27 13:41:42.799625+00	2026-12-27 13:41:42.799625+00	ok	100	\N	\N
4f7708bd37d8	partly	2026-12-27 13:41:42.822785+00	2026-12-27 13:41:42.822785+00	ok	100	\N	\N
099d06029894	partly	2026-12-27 13:41:42.854698+00	2026-12-27 13:41:42.854698+00	ok	100	\N	\N
cc84bb20dc86	partly	2026-12-27 13:41:42.889778+00	2026-12-27 13:41:42.889778+00	ok	100	\N	\N
674bfe0e8be4	proxy-a	2026-12-27 13:41:42.916013+00	2026-12-27 13:41:42.916013+00	ok	100	\N	\N
1e53dbe2ae09	proxy-b	2026-12-27 13:41:42.948451+00	2026-12-27 13:41:42.948451+00	ok	100	\N	\N
aef2ff299e29	held	2026-12-27 13:41:42.978385+00	2026-12-27 13:41:42.978385+00	ok	100	\N	\N
e1dbd6b0f4e6	waiting	2026-12-27 13:41:43.009174+00	2026-12-27 13:41:43.009174+00	ok	100	\N	\N
2ea53f2fbfba	proxy-a	2026-12-27 13:41:43.269514+00	2026-12-27 13:41:43.276998+00	failed	\N	\N	\N
dce140bef411	proxy-a	2026-12-27 13:41:43.308362+00	2026-12-27 13:41:43.317903+00	failed	\N	\N	\N
e5d008dd033b	proxy-b	2026-12-27 13:41:43.348054+00	2026-12-27 13:41:43.355457+00	failed	\N	\N	\N
787029339178	proxy-b	2026-12-27 13:41:43.377995+00	2026-12-27 13:41:43.385453+00	failed	\N	\N	\N
4c926a26c954	acked	2026-12-27 13:41:43.426339+00	2026-12-27 13:41:43.426339+00	ok	0	\N	\N
555e316e9f3c	held	2026-12-27 13:41:43.452204+00	2026-12-27 13:41:43.452204+00	ok	0	\N	\N
830e04140fc8	whole	2026-12-27 13:41:43.501599+00	2026-12-27 13:41:43.501599+00	ok	40	\N	\N
c795863cfd11	whole	2026-12-27 13:41:43.525068+00	2026-12-27 13:41:43.525068+00	ok	40	\N	\N
9836b013efd4	partly	2026-12-27 13:41:43.545955+00	2026-12-27 13:41:43.545955+00	ok	40	\N	\N
96cd1469158d	partly	2026-12-27 13:41:43.568066+00	2026-12-27 13:41:43.568066+00	ok	40	\N	\N
faa00380a78c	proxy-a	2026-12-27 13:41:44.94227+00	2026-12-27 13:41:44.94227+00	ok	100	\N	\N
f99ba6382185	waiting	2026-12-27 13:41:45.034298+00	2026-12-27 13:41:45.034298+00	ok	0	\N	\N
ba3804bc044d	early	2026-12-27 13:41:45.192798+00	2026-12-27 13:41:45.192798+00	ok	0	\N	\N
live-1	live	2026-12-27 13:41:45.269182+00	\N	running	\N	\N	\N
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
2
\.


--
-- Data for Name: crawl_silences; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_silences (id, pattern, reason, starts_at, ends_at) FROM stdin;
c9371816d61a	held	example	1798378903406805	4951978903406805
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
acked	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":5,"last":{"run_id":"4c926a26c954","at":"2026-12-27T13:41:43.426339Z","items":0},"last_ok":{"run_id":"4c926a26c954","at":"2026-12-27T13:41:43.426339Z","items":0},"last_good":{"run_id":"c3dea17dbdb7","at":"2026-12-27T13:41:42.454523Z","items":100},"usual_items":100,"trend":[100,100,100,100,0],"keep_from":"2026-12-27T13:41:42Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":50,"message":"0 items; expected at least 50 (50% of the median 100).","title":"volume collapsed","severity":"critical","learned":"Until 10 good runs are known, the limit is half the median.","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"4c926a26c954","since":"2026-12-27T13:41:43.426339Z","since_run_id":"4c926a26c954","fired_at":"2026-12-27T13:41:43.426339Z"}],"offers":[{"rule":"volume","field":"","run_id":"4c926a26c954"}]}
archive	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":561,"last":{"run_id":"archive-kept","at":"2026-12-27T13:41:41.943614Z","items":100},"last_ok":{"run_id":"archive-kept","at":"2026-12-27T13:41:41.943614Z","items":100},"usual_items":100,"trend":[100,100,100,100,100,100,100,100,100,100,100,100,100,100],"keep_from":"2026-11-18T16:00:00Z","rhythm":{"usual":3600000000000,"long":3600000000000,"limit":6300000000000}}
catalog	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"last":{"run_id":"4cde0361fc96","at":"2026-12-27T13:41:42.33041Z","took":56336000,"items":40,"http_429":0,"host":"scraper-host"},"last_ok":{"run_id":"4cde0361fc96","at":"2026-12-27T13:41:42.33041Z","took":56336000,"items":40,"http_429":0,"host":"scraper-host"},"usual_items":40,"trend":[40,40,40,40],"keep_from":"2026-12-27T13:41:42Z","habits":{"mix":{"moved":0.0238},"mix_known":true,"blocked_limit":0.05,"first_item":1000000000}}
early	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"30y67z1jeitkz","run_settings":"3124ua962tyhp","runs":4,"last":{"run_id":"0d7a361cc0c3","at":"2026-12-27T13:41:42.620317Z","items":100},"last_ok":{"run_id":"0d7a361cc0c3","at":"2026-12-27T13:41:42.620317Z","items":100},"usual_items":100,"trend":[100,100,100,100],"keep_from":"2026-12-27T13:41:42Z"}
held	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"last":{"run_id":"555e316e9f3c","at":"2026-12-27T13:41:43.452204Z","items":0},"last_ok":{"run_id":"555e316e9f3c","at":"2026-12-27T13:41:43.452204Z","items":0},"last_good":{"run_id":"aef2ff299e29","at":"2026-12-27T13:41:42.978385Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2026-12-27T13:41:42Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"555e316e9f3c","since":"2026-12-27T13:41:43.452204Z","since_run_id":"555e316e9f3c","fired_at":"2026-12-27T13:41:43.452204Z"}],"offers":[{"rule":"volume","field":"","run_id":"555e316e9f3c"}]}
partly	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"last":{"run_id":"96cd1469158d","at":"2026-12-27T13:41:43.568066Z","items":40},"last_ok":{"run_id":"96cd1469158d","at":"2026-12-27T13:41:43.568066Z","items":40},"last_good":{"run_id":"cc84bb20dc86","at":"2026-12-27T13:41:42.889778Z","items":100},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2026-12-27T13:41:42Z","trouble":[{"rule":"null_share","field":"price","state":"firing","value":0.5,"threshold":0.15,"message":"price missing in 20 of 40 items (50%); the limit is 15%.","title":"price is missing","severity":"warning","basis":"learned","learned":"Learned: it is usually missing in 0% of items, and in at most 0% over the last 4 good runs.","advice":"Check that field's selector. If the site really dropped it, run crawl-checker accept.","run_id":"96cd1469158d","since":"2026-12-27T13:41:43.545955Z","since_run_id":"9836b013efd4","fired_at":"2026-12-27T13:41:43.568066Z"}],"offers":[{"rule":"null_share","field":"price","run_id":"96cd1469158d"}]}
proxy-a	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":4,"last":{"run_id":"faa00380a78c","at":"2026-12-27T13:41:44.94227Z","items":100},"last_ok":{"run_id":"faa00380a78c","at":"2026-12-27T13:41:44.94227Z","items":100},"usual_items":100,"trend":[100,100],"keep_from":"2026-12-27T13:41:42Z","crashes":["2026-12-27T13:41:43.269514Z","2026-12-27T13:41:43.308362Z"]}
proxy-b	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":3,"last":{"run_id":"787029339178","at":"2026-12-27T13:41:43.385453Z","took":7458000,"failed":true,"host":"scraper-host"},"last_ok":{"run_id":"1e53dbe2ae09","at":"2026-12-27T13:41:42.948451Z","items":100},"usual_items":100,"trend":[100],"keep_from":"2026-12-27T13:41:42Z","trouble":[{"rule":"failed","field":"","state":"firing","value":2,"threshold":null,"message":"2 runs in a row have failed; the latest failed (exit code 1). It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","title":"the proxy is failing","severity":"critical","advice":"Check that the proxy is up, and its credentials and balance.","run_id":"787029339178","since":"2026-12-27T13:41:43.355457Z","since_run_id":"e5d008dd033b","fired_at":"2026-12-27T13:41:43.385453Z","cause":"proxy","evidence":"It ended with: requests.exceptions.ProxyError: Cannot connect to proxy.","shared":"a failing proxy"}],"crashes":["2026-12-27T13:41:43.348054Z","2026-12-27T13:41:43.377995Z"]}
waiting	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":2,"last":{"run_id":"f99ba6382185","at":"2026-12-27T13:41:45.034298Z","items":0},"last_ok":{"run_id":"f99ba6382185","at":"2026-12-27T13:41:45.034298Z","items":0},"last_good":{"run_id":"e1dbd6b0f4e6","at":"2026-12-27T13:41:43.009174Z","items":100},"usual_items":100,"trend":[100,0],"keep_from":"2026-12-27T13:41:43Z","trouble":[{"rule":"volume","field":"","state":"firing","value":0,"threshold":1,"message":"0 items; expected at least 1.","title":"volume collapsed","severity":"critical","advice":"Check the list selector, and whether the site is blocking the scraper.","run_id":"f99ba6382185","since":"2026-12-27T13:41:45.034298Z","since_run_id":"f99ba6382185","fired_at":"2026-12-27T13:41:45.034298Z"}],"offers":[{"rule":"volume","field":"","run_id":"f99ba6382185"}]}
whole	{"version":"6.112ydlzoykrcb","first_seen":"2026-12-27T13:41:43.081234Z","settings":"2024xlu4zx7ys","run_settings":"3124ua962tyhp","runs":6,"last":{"run_id":"c795863cfd11","at":"2026-12-27T13:41:43.525068Z","items":40},"last_ok":{"run_id":"c795863cfd11","at":"2026-12-27T13:41:43.525068Z","items":40},"usual_items":40,"trend":[100,100,100,100,40,40],"keep_from":"2026-12-27T13:41:42Z"}
\.


--
-- Data for Name: crawl_threads; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.crawl_threads (alert_id, channel, ref) FROM stdin;
688484725c8e	webhook\n90f97a80ce55\n1798378903607154	{"told_at":"2026-12-27T13:41:43.607154Z","severity":"critical"}
6abc75af1f16	webhook\n90f97a80ce55\n1798378903607154	{"told_at":"2026-12-27T13:41:43.607154Z","severity":"critical"}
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

SELECT pg_catalog.setval('public.crawl_queue_id_seq', 81, true);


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


