-- The ledger's two statements, and the protection of its log.
-- Lists arrive as text: rows separated by U+001E and fields by U+001F, an empty field being null. Neither
-- character can occur in JSON text or in an id, and splitting costs far less than parsing arrays or JSON.

CREATE FUNCTION ledger_lock() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  ledger CONSTANT bigint := 1668507495;
BEGIN
  IF pg_try_advisory_xact_lock(ledger) THEN RETURN; END IF;
  PERFORM set_config('lock_timeout', '500ms', true);
  FOR attempt IN 1..12 LOOP
    BEGIN
      PERFORM pg_advisory_xact_lock(ledger);
      RETURN;
    EXCEPTION WHEN lock_not_available THEN
      -- No timeout ends a holder that froze halfway through a message, so those who wait end it.
      PERFORM pg_stat_clear_snapshot();
      PERFORM pg_terminate_backend(pid) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
        WHERE l.locktype = 'advisory' AND l.classid = 0 AND l.objid = ledger AND l.granted
          AND a.datname = current_database() AND a.wait_event IN ('ClientRead', 'ClientWrite')
          AND a.state_change < clock_timestamp() - interval '3.5 seconds';
    END;
  END LOOP;
  RAISE 'the ledger stayed locked' USING ERRCODE = 'lock_not_available';
END $$;
--> statement-breakpoint

CREATE FUNCTION ledger_now() RETURNS bigint LANGUAGE sql
RETURN floor(date_part('epoch', clock_timestamp()) * 1000)::bigint;
--> statement-breakpoint

-- Takes the lock and gives the time, the head of the log and the rows with these keys.
-- Sequential scans are off because a plan made while the tables were small would be kept.
CREATE FUNCTION ledger_read(
  call_keys text, run_keys text, kill_keys text, counter_keys text, meter_keys text, receipt_keys text
) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
BEGIN
  PERFORM ledger_lock();
  RETURN concat_ws(E'\x1e',
    concat_ws(E'\x1f', ledger_now(), (SELECT seq || E'\x1f' || hash FROM audit_entries ORDER BY seq DESC LIMIT 1)),
    (SELECT string_agg(concat_ws(E'\x1f', name, key, doc), E'\x1e') FROM (
      SELECT 'calls', key::text, coalesce(doc, (SELECT entry FROM audit_entries WHERE seq = decision_seq))
        FROM calls WHERE key = ANY (string_to_array(call_keys, E'\x1e')::uuid[])
      UNION ALL SELECT 'runs', key, doc FROM runs WHERE key = ANY (string_to_array(run_keys, E'\x1e'))
      UNION ALL SELECT 'kills', key, doc FROM kills WHERE key = ANY (string_to_array(kill_keys, E'\x1e'))
      UNION ALL SELECT 'counters', key, doc FROM counters WHERE key = ANY (string_to_array(counter_keys, E'\x1e'))
      UNION ALL SELECT 'meters', key, doc FROM meters WHERE key = ANY (string_to_array(meter_keys, E'\x1e'))
      UNION ALL SELECT 'receipts', key, doc FROM receipts WHERE key = ANY (string_to_array(receipt_keys, E'\x1e'))
    ) AS stored (name, key, doc)));
END $$;
--> statement-breakpoint

-- Writes a batch if what it was computed from is true: the log ends at `head`, the clock is within a second
-- of `assumed_now` (unless that is empty) and no row has one of the `no_` keys or is one of `first_calls`.
-- Gives the time, or '' if not.
CREATE FUNCTION ledger_write(
  head text, assumed_now text, notify text, new_entries text, first_calls text,
  no_calls text, no_runs text, no_kills text, no_counters text, no_meters text, no_receipts text,
  new_calls text, new_runs text, new_kills text, new_counters text, new_meters text, new_receipts text
) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
BEGIN
  PERFORM ledger_lock();
  IF head <> coalesce((SELECT hash FROM audit_entries ORDER BY seq DESC LIMIT 1), repeat('0', 64))
    OR abs(ledger_now() - nullif(assumed_now, '')::bigint) > 1000
  THEN
    RETURN '';
  END IF;
  -- Nested, because a query is set up even where a condition beside it would skip it.
  IF no_calls <> '' THEN
    IF EXISTS (SELECT FROM calls WHERE key = ANY (string_to_array(no_calls, E'\x1e')::uuid[])) THEN RETURN ''; END IF;
  END IF;
  IF no_runs <> '' THEN
    IF EXISTS (SELECT FROM runs WHERE key = ANY (string_to_array(no_runs, E'\x1e'))) THEN RETURN ''; END IF;
  END IF;
  IF no_kills <> '' THEN
    IF EXISTS (SELECT FROM kills WHERE key = ANY (string_to_array(no_kills, E'\x1e'))) THEN RETURN ''; END IF;
  END IF;
  IF no_counters <> '' THEN
    IF EXISTS (SELECT FROM counters WHERE key = ANY (string_to_array(no_counters, E'\x1e'))) THEN RETURN ''; END IF;
  END IF;
  IF no_meters <> '' THEN
    IF EXISTS (SELECT FROM meters WHERE key = ANY (string_to_array(no_meters, E'\x1e'))) THEN RETURN ''; END IF;
  END IF;
  IF no_receipts <> '' THEN
    IF EXISTS (SELECT FROM receipts WHERE key = ANY (string_to_array(no_receipts, E'\x1e'))) THEN RETURN ''; END IF;
  END IF;
  IF new_entries = '' THEN RETURN ledger_now(); END IF;

  -- An answer follows this commit, so it has to be on disk whatever the server's default is.
  IF current_setting('synchronous_commit') = 'off' THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;

  -- The primary key proves that these are new, for less than looking them up first. Nothing is written before them.
  IF first_calls <> '' THEN
    BEGIN
      INSERT INTO calls SELECT * FROM ledger_calls(first_calls);
    EXCEPTION WHEN unique_violation THEN
      RETURN '';
    END;
  END IF;
  INSERT INTO audit_entries (seq, run_no, notable, hash, entry)
    SELECT f[1]::bigint, f[2]::bigint, f[3]::boolean, f[4], f[5] FROM ledger_rows(new_entries) f;
  IF new_calls <> '' THEN
    INSERT INTO calls SELECT * FROM ledger_calls(new_calls)
      ON CONFLICT (key) DO UPDATE
      SET status = excluded.status, reviews = excluded.reviews, due_at = excluded.due_at,
        decision_seq = excluded.decision_seq, doc = excluded.doc;
  END IF;
  IF new_runs <> '' THEN
    INSERT INTO runs (key, no, user_id, parent, parent_agent, call_prefix, doc)
      SELECT f[1], f[2]::bigint, f[3], f[4], f[5], f[6], f[7] FROM ledger_rows(new_runs) f
      ON CONFLICT (key) DO UPDATE
      SET user_id = excluded.user_id, parent = excluded.parent, parent_agent = excluded.parent_agent, doc = excluded.doc;
  END IF;
  IF new_kills <> '' THEN
    INSERT INTO kills (key, id, state, doc) SELECT f[1], f[2], f[3], f[4] FROM ledger_rows(new_kills) f
      ON CONFLICT (key) DO UPDATE SET id = excluded.id, state = excluded.state, doc = excluded.doc;
  END IF;
  IF new_counters <> '' THEN
    INSERT INTO counters (key, doc) SELECT f[1], f[2] FROM ledger_rows(new_counters) f
      ON CONFLICT (key) DO UPDATE SET doc = excluded.doc;
  END IF;
  IF new_meters <> '' THEN
    INSERT INTO meters (key, doc) SELECT f[1], f[2] FROM ledger_rows(new_meters) f
      ON CONFLICT (key) DO UPDATE SET doc = excluded.doc;
  END IF;
  IF new_receipts <> '' THEN
    INSERT INTO receipts (key, doc) SELECT f[1], f[2] FROM ledger_rows(new_receipts) f
      ON CONFLICT (key) DO UPDATE SET doc = excluded.doc;
  END IF;
  IF notify <> '' THEN PERFORM pg_notify('countersign', ''); END IF;
  RETURN ledger_now();
END $$;
--> statement-breakpoint

-- Inlined by the planner. OFFSET keeps a row from being split again for each of its fields.
CREATE FUNCTION ledger_rows(list text) RETURNS SETOF text[] LANGUAGE sql IMMUTABLE AS $$
  SELECT string_to_array(line, E'\x1f', '') FROM (SELECT unnest(string_to_array(list, E'\x1e'))) AS lines (line) OFFSET 0
$$;
--> statement-breakpoint

CREATE FUNCTION ledger_calls(list text) RETURNS SETOF calls LANGUAGE sql STABLE AS $$
  SELECT f[1]::uuid, f[2]::bigint, f[3], f[4], f[5], f[6], f[7]::bigint, f[8]::bigint, f[9]::bigint, f[10]
  FROM ledger_rows(list) f
$$;
--> statement-breakpoint

-- Lets the planner choose between the two indexes of pending calls, by how many a review has.
CREATE STATISTICS calls_by_review ON (string_to_array(reviews, E'\t')) FROM calls;
--> statement-breakpoint

-- No query filters on these, and sorting samples of them is most of what ANALYZE would do.
ALTER TABLE audit_entries ALTER entry SET STATISTICS 0, ALTER hash SET STATISTICS 0;
--> statement-breakpoint

ALTER TABLE calls ALTER doc SET STATISTICS 0;
--> statement-breakpoint

CREATE FUNCTION audit_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND current_setting('countersign.pruning', true) = 'on' THEN RETURN NULL; END IF;
  RAISE 'audit entries are append-only' USING ERRCODE = 'insufficient_privilege';
END $$;
--> statement-breakpoint

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse_change();
--> statement-breakpoint

-- The one way to delete entries, for a role that has no DELETE on them. The last entry always stays.
CREATE FUNCTION audit_prune(through bigint) RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  removed bigint;
BEGIN
  PERFORM set_config('countersign.pruning', 'on', true);
  DELETE FROM audit_entries WHERE seq <= through AND seq < (SELECT max(seq) FROM audit_entries);
  GET DIAGNOSTICS removed = ROW_COUNT;
  PERFORM set_config('countersign.pruning', 'off', true);
  RETURN removed;
END $$;
--> statement-breakpoint

DO $$ BEGIN
  EXECUTE format('ALTER FUNCTION audit_prune SET search_path = %I, pg_temp', current_schema());
END $$;
--> statement-breakpoint

REVOKE ALL ON FUNCTION audit_prune FROM PUBLIC;
