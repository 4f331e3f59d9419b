CREATE TABLE "audit_checkpoints" (
	"token" text PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"seq" bigint NOT NULL,
	"at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_keys" (
	"key" text PRIMARY KEY NOT NULL,
	"proof" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "cursors" (
	"name" text PRIMARY KEY NOT NULL,
	"seq" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit_entries" (
	"seq" bigint PRIMARY KEY NOT NULL,
	"run_no" bigint,
	"notable" boolean NOT NULL,
	"hash" text NOT NULL,
	"entry" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "calls" (
	"key" uuid PRIMARY KEY NOT NULL,
	"run_no" bigint NOT NULL,
	"agent" text NOT NULL,
	"tool" text NOT NULL,
	"status" text NOT NULL,
	"reviews" text,
	"created_at" bigint NOT NULL,
	"due_at" bigint,
	"decision_seq" bigint,
	"doc" text
);
--> statement-breakpoint
CREATE TABLE "counters" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"doc" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "kills" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"id" text NOT NULL,
	"state" text NOT NULL,
	"doc" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "meters" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"doc" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"doc" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"no" bigint NOT NULL,
	"user_id" text COLLATE "C",
	"parent" text COLLATE "C",
	"parent_agent" text COLLATE "C",
	"call_prefix" text NOT NULL,
	"doc" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "replicas" (
	"id" text PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"policy" text NOT NULL,
	"since" bigint NOT NULL,
	"seen_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sealed_keys" (
	"name" text PRIMARY KEY NOT NULL,
	"sealed" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "slack_lanes" (
	"name" text PRIMARY KEY NOT NULL,
	"paused_until" bigint NOT NULL,
	"problem" text
);
--> statement-breakpoint
CREATE TABLE "slack_messages" (
	"key" text PRIMARY KEY NOT NULL,
	"no" bigserial NOT NULL,
	"topic" text,
	"subject" text NOT NULL,
	"lane" text NOT NULL,
	"priority" integer NOT NULL,
	"turn" bigint DEFAULT 0 NOT NULL,
	"run_no" bigint,
	"dirty" boolean DEFAULT true NOT NULL,
	"dirty_since" bigint NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"sleep_until" bigint,
	"lease" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"doubted_at" bigint,
	"recheck_at" bigint,
	"lost_since" bigint,
	"channel" text,
	"ts" text,
	"drawn" text
);
--> statement-breakpoint
CREATE TABLE "digests" (
	"day" text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhook_deliveries" (
	"id" text PRIMARY KEY NOT NULL,
	"webhook" text NOT NULL,
	"body" text NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"due_at" bigint NOT NULL,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhook_endpoints" (
	"name" text PRIMARY KEY NOT NULL,
	"since" bigint NOT NULL,
	"seen_at" bigint NOT NULL,
	"gone" text
);
--> statement-breakpoint
CREATE INDEX "audit_checkpoints_by_seq" ON "audit_checkpoints" USING btree ("kind","seq");--> statement-breakpoint
CREATE INDEX "audit_entries_by_run" ON "audit_entries" USING btree ("run_no");--> statement-breakpoint
CREATE INDEX "audit_entries_notable" ON "audit_entries" USING btree ("seq") WHERE notable;--> statement-breakpoint
CREATE INDEX "calls_due" ON "calls" USING btree ("due_at") WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX "calls_unsettled" ON "calls" USING btree ("created_at") WHERE status = 'claimed';--> statement-breakpoint
CREATE INDEX "calls_pending" ON "calls" USING btree ("created_at") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "calls_pending_by_review" ON "calls" USING gin (string_to_array(reviews, E'\t')) WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "calls_asked" ON "calls" USING btree ("created_at") WHERE reviews is not null;--> statement-breakpoint
CREATE INDEX "kills_by_id" ON "kills" USING btree ("id");--> statement-breakpoint
CREATE INDEX "kills_by_state" ON "kills" USING btree ("state");--> statement-breakpoint
CREATE INDEX "runs_by_user" ON "runs" USING btree ("user_id") WHERE user_id is not null;--> statement-breakpoint
CREATE INDEX "runs_by_parent" ON "runs" USING btree ("parent") WHERE parent is not null;--> statement-breakpoint
CREATE INDEX "runs_by_parent_agent" ON "runs" USING btree ("parent_agent") WHERE parent_agent is not null;--> statement-breakpoint
CREATE INDEX "slack_messages_ready" ON "slack_messages" USING btree ("lane","priority","turn","no") WHERE dirty and sleep_until is null;--> statement-breakpoint
CREATE INDEX "slack_messages_asleep" ON "slack_messages" USING btree ("sleep_until") WHERE sleep_until is not null;--> statement-breakpoint
CREATE INDEX "slack_messages_doubted" ON "slack_messages" USING btree ("recheck_at") WHERE recheck_at is not null;--> statement-breakpoint
CREATE INDEX "slack_messages_dirty" ON "slack_messages" USING btree ("dirty_since") WHERE dirty;--> statement-breakpoint
CREATE INDEX "slack_messages_by_topic" ON "slack_messages" USING btree ("topic");--> statement-breakpoint
CREATE INDEX "slack_messages_by_run" ON "slack_messages" USING btree ("run_no","turn") WHERE dirty and ts is null;--> statement-breakpoint
CREATE INDEX "webhook_deliveries_due" ON "webhook_deliveries" USING btree ("webhook","due_at");