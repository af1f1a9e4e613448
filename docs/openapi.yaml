openapi: 3.0.3
info:
  title: crawl-ingest serve
  version: "1"
  description: >-
    Takes runs and heartbeats over HTTP. Any body may be sent with `Content-Encoding: gzip`.
    A body may have 10 MiB, as sent and unpacked, and 32 levels of nesting. The headers must arrive
    within 5 seconds and the whole request within 20. Past `max_rate`, or 4 bodies of over 256 KiB at once,
    the answer is 429.
security: [{ token: [] }]
paths:
  /api/v1/runs:
    post:
      summary: Store one run or an array of runs. Answered only after the commit.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Run"
                - { type: array, maxItems: 10000, items: { $ref: "#/components/schemas/Run" } }
            example: { run_id: 4f1c9a2e7b10, source: products, duration_sec: 312, items: 1200, errors: 3, nulls: { price: 24 } }
      responses:
        "200":
          description: Committed. A run that was there already is not counted in `stored`.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [run_ids, stored]
                properties: { run_ids: { type: array, items: { type: string } }, stored: { type: integer } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/v1/heartbeats:
    post:
      summary: Store one heartbeat or an array of heartbeats.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Heartbeat"
                - { type: array, maxItems: 10000, items: { $ref: "#/components/schemas/Heartbeat" } }
            example: { source: products, phase: metadata, detail: page 3 of 9 }
      responses:
        "200":
          description: Committed.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [stored]
                properties:
                  stored: { type: integer }
                  stop:
                    type: object
                    description: By run id, why a run whose pulse this was is asked to stop.
                    additionalProperties: { type: string }
        default: { $ref: "#/components/responses/Refusal" }
  /api/v1/sources/{source}/trigger:
    parameters: [{ $ref: "#/components/parameters/source" }]
    post:
      summary: Ask the scheduler to run a source now. Needs a token with allow = "trigger"; 409 if no scheduler is alive.
      responses:
        "202":
          description: A living scheduler will start it.
          content:
            application/json:
              schema: { type: object, additionalProperties: false, required: [triggered], properties: { triggered: { type: string } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/v1/sources/{source}/profiling:
    parameters: [{ $ref: "#/components/parameters/source" }]
    get:
      summary: What the server's config asks of a source's profile, for a wrapper that has no config of its own.
      responses:
        "200":
          description: The keys that are set.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                properties:
                  key: &names { type: array, items: { type: string } }
                  segment_by: *names
                  ignore_fields: *names
                  private_fields: *names
                  expect: { type: object }
                  exact_repeats: { type: boolean }
        default: { $ref: "#/components/responses/Refusal" }
  /ping/{token}/{source}:
    parameters:
      - $ref: "#/components/parameters/token"
      - $ref: "#/components/parameters/source"
    get: &ping
      summary: The Healthchecks protocol. Totals in a posted log are read; `null.FIELD=N` and `status.403=N` may be given in the query too.
      description: >-
        The log's single lines are never counted, since it may be only a tail. A `rid` only pairs a start with its end,
        and a ping that repeats the last within 30 seconds is a retry. On a server with no tokens, any word is the token.
        Healthchecks' /ping/UUID/start is refused, and so is a source named like an action unless the config lists it.
      security: []
      parameters:
        - { name: rid, in: query, schema: { type: string, format: uuid } }
        - { name: items, in: query, schema: { type: integer } }
        - { name: errors, in: query, schema: { type: integer } }
        - { name: http_429, in: query, schema: { type: integer } }
        - { name: requests, in: query, schema: { type: integer } }
        - { name: dropped, in: query, schema: { type: integer } }
      responses:
        "200":
          description: Committed. The body is `OK`.
          headers: { Ping-Body-Limit: { schema: { type: integer } }, Cache-Control: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Refusal" }
    head: *ping
    post: *ping
  /ping/{token}/{source}/{action}:
    parameters:
      - $ref: "#/components/parameters/token"
      - $ref: "#/components/parameters/source"
      - { name: action, in: path, required: true, description: "start, fail, log or an exit code from 0 to 255", schema: { type: string } }
    get: *ping
    head: *ping
    post: *ping
  /health:
    get: &ready
      summary: Whether the database answers.
      security: []
      responses: { "200": { description: It does. }, "503": { description: It does not. } }
  /health/ready:
    get: *ready
  /health/live:
    get: { summary: Whether the process answers., security: [], responses: { "200": { description: It does. } } }
  /metrics:
    get: { summary: Request counts for Prometheus., security: [], responses: { "200": { description: The text format. } } }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    source: { name: source, in: path, required: true, schema: { type: string, maxLength: 200 } }
    token: { name: token, in: path, required: true, schema: { type: string } }
  responses:
    Refusal:
      description: >-
        400 malformed, 401 no valid token, 403 not this token's to do, 404 not a ping address, 408 body too slow, 409 conflict,
        413 too large, 415 an encoding other than gzip or gzip without its Content-Encoding, 422 not valid, 429 too fast,
        503 database down. Send it again after 408, 429 and 503.
      content:
        application/json:
          schema: { type: object, additionalProperties: false, required: [error], properties: { error: { type: string } } }
  schemas:
    Count: { type: integer, minimum: 0, nullable: true, description: Leave it out or null if it is unknown. }
    Statuses:
      type: object
      description: The responses, retries included, under a status such as 403, a class such as 2xx, or `other`.
      additionalProperties: { type: integer, minimum: 0 }
    NetworkErrors:
      type: object
      description: The requests that got no response, under proxy, dns, refused, tls, timeout or reset.
      additionalProperties: { type: integer, minimum: 0 }
    Run:
      type: object
      required: [source]
      properties:
        run_id: { type: string, maxLength: 200, description: "Give one, so that a retry is the same run." }
        source: { type: string, maxLength: 200 }
        started_at: { type: string, nullable: true }
        finished_at: { type: string, nullable: true }
        duration_sec: { type: number, nullable: true }
        status: { type: string, enum: [running, ok, failed, skipped], description: "Left out, it is ok unless there is a reason or an exit code other than 0." }
        reason: { type: string, nullable: true, enum: [exit, signal, timeout, killed, interrupted, not_started, output_lost, unfinished, stopped, not_kept, null] }
        exit_code: { type: integer, nullable: true }
        items: { $ref: "#/components/schemas/Count" }
        errors: { $ref: "#/components/schemas/Count" }
        http_429: { $ref: "#/components/schemas/Count" }
        requests: { $ref: "#/components/schemas/Count" }
        dropped: { $ref: "#/components/schemas/Count" }
        nulls: { type: object, nullable: true, additionalProperties: { type: integer, minimum: 0 } }
        statuses: { $ref: "#/components/schemas/Statuses" }
        network_errors: { $ref: "#/components/schemas/NetworkErrors" }
        finish_reason: { type: string, description: Why the scraper says that it ended. }
        failing_site: { type: string, description: "The host of the requests that failed, if they all had the same one." }
        error:
          type: object
          description: The error that ended it, or an example of those that its requests met. Left out, it is looked for in a failed run's output.
          required: [kind]
          properties:
            kind: { type: string, enum: [proxy, dns, refused, tls, timeout, reset, out_of_memory, disk_full, status, exception] }
            line: { type: string }
            status: { type: integer }
            fatal: { type: boolean, description: It ended the run. }
            unplaced: { type: boolean, description: "A refused connection whose line names no address." }
        no_link_followed: { type: boolean, description: A crawl with no items got no further than its start pages. }
        profiled: { type: boolean, description: "`nulls` lists every field, so one that it lacks was in no item." }
        profile:
          type: object
          description: As `crawl-ingest profile --json` prints it. One of a later version is left out, and the run gets a note.
          required: [version]
          properties: { version: { type: integer } }
        figures_only: { type: boolean, description: "Its settings were unknown where it was measured, so it kept no text." }
        feed_cut_off: { type: boolean, description: "Its feed ends inside an item, so the gate holds it back." }
        items_found: { type: string, description: "In which format, and where in it, the items were." }
        items_at:
          type: object
          description: Where a feed's items were. A run whose items are elsewhere than before is blind.
          properties:
            key: { type: string, description: "The place as a feed_key, with * for any number." }
            whole: { type: boolean, description: Each file was one item. }
            named: { type: boolean, description: A feed_key chose the place. }
        past: { type: boolean, description: "It is history, so a fault that has ended since is not announced." }
        batch: { type: string, description: "Shared by the parts of one crawl." }
        work: { type: array, items: { type: string }, description: "Words that tell it from the other parts, such as shard=2." }
        slice_sec: { type: number, description: "The length of a whole slice, if it is a stretch of a job that never ends." }
        reported_items: { type: integer, description: "The items that the scraper told of, if they were counted in a table." }
        on_change: { type: boolean, description: "It is known only because its output changed, so no rhythm is learned from it." }
        output: { type: string, description: The end of what it printed. }
    Heartbeat:
      type: object
      required: [source]
      properties:
        source: { type: string, maxLength: 200 }
        run_id: { type: string, maxLength: 200 }
        phase: { type: string }
        detail: { type: string }
        updated_at: { type: string, format: date-time }
        pulse: { type: boolean, description: "Sent every 15 seconds by a wrapper, so that its stopping proves a death." }
        totals:
          type: object
          description: What the running run with this id has counted so far.
          properties:
            items: { $ref: "#/components/schemas/Count" }
            errors: { $ref: "#/components/schemas/Count" }
            http_429: { $ref: "#/components/schemas/Count" }
            requests: { $ref: "#/components/schemas/Count" }
            statuses: { $ref: "#/components/schemas/Statuses" }
            network_errors: { $ref: "#/components/schemas/NetworkErrors" }
