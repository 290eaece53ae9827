/* The entry points of the data directives and `wait`.
   SPDX-License-Identifier: MIT */
#include "core/linger.h"
#include "core/plan.h"
#include <stdlib.h>

/* Obeys the `wait` clause and starts a plan, unless there is nothing to do. */
static bool begin(struct ofr_plan *plan, enum ofr_counter counter,
                  const struct offramp_directive *directive) {
  if (!directive->condition)
    return false;
  struct ofr_queue *queue = ofr_current(directive->site);
  if (queue->device->backend->shares_memory)
    return false;
  queue = ofr_queue_for(queue, directive->async, directive->site);
  ofr_obey_waits(queue, directive);
  ofr_start_plan(plan, counter, queue, directive->site);
  ofr_add_maps(plan, directive->maps, directive->map_count);
  return true;
}

static void carry_out(struct ofr_plan *plan, ofr_step *step, enum ofr_event_kind kind,
                      const struct offramp_directive *directive) {
  OFR_SPAN(span, kind, directive->site, plan->mover.queue, .directive = directive);
  ofr_carry_out(plan, step);
}

static void run_standalone(const struct offramp_directive *directive, ofr_step *step,
                           enum ofr_event_kind kind) {
  struct ofr_plan plan;
  if (!begin(&plan, OFR_FOR_DIRECTIVE, directive))
    return;
  carry_out(&plan, step, kind, directive);
  ofr_finish_plan(&plan);
}

void offramp_enter_data(struct offramp_directive *directive) {
  run_standalone(directive, ofr_enter, OFR_EVENT_ENTER);
}

static void drop_former_target(struct ofr_plan *plan, void **pointer) {
  const struct ofr_mapping *holder = ofr_mapping_at(plan->table, (void *)pointer);
  const struct ofr_attachment *attached =
      holder ? ofr_first_attachment(plan->table, holder, ofr_pointer_range((void *)pointer)) : NULL;
  struct ofr_mapping *former = attached ? ofr_mapping_at(plan->table, attached->anchor) : NULL;
  if (!former || !former->is_declared_target || former->structured > 0)
    return;
  ofr_follow_users(plan->mover.queue, former, plan->mover.site);
  ofr_delete_mapping(plan->mover.queue, former, plan->mover.site);
}

static void enter_declared_target(struct ofr_plan *plan) {
  const struct ofr_piece section = plan->pieces.at[0];
  if (ofr_bytes(section.host) == 0 || ofr_survey(plan->table, section.host).presence == OFR_PRESENT)
    return;
  drop_former_target(plan, section.pointer);
  /* The program has entered a part for itself. */
  if (ofr_first_mapping(plan->table, section.host))
    return;
  ofr_enter(plan);
  ofr_first_mapping(plan->table, section.host)->is_declared_target = true;
}

void offramp_declare_target(struct offramp_directive *directive) {
  run_standalone(directive, enter_declared_target, OFR_EVENT_ENTER);
}

void offramp_exit_data(struct offramp_directive *directive) {
  run_standalone(directive, ofr_exit, OFR_EVENT_EXIT);
}

void offramp_update(struct offramp_directive *directive) {
  run_standalone(directive, ofr_update, OFR_EVENT_UPDATE);
}

void offramp_data_begin(struct offramp_directive *directive) {
  directive->state = NULL;
  if (!directive->condition || ofr_current(directive->site)->device->backend->shares_memory)
    return;
  struct ofr_plan *plan = ofr_resize(NULL, 1, sizeof *plan);
  begin(plan, OFR_FOR_CONSTRUCT, directive);
  carry_out(plan, ofr_enter, OFR_EVENT_ENTER, directive);
  directive->state = plan;
}

/* The data leaves the device that it entered, even if the thread has chosen another since. */
void offramp_data_end(struct offramp_directive *directive) {
  struct ofr_plan *plan = directive->state;
  if (!plan)
    return;
  plan->mover.site = directive->site;
  if (ofr_is_async(plan->mover.queue))
    ofr_settle();
  carry_out(plan, ofr_leave, OFR_EVENT_EXIT, directive);
  ofr_finish_plan(plan);
  free(plan);
  directive->state = NULL;
}

void offramp_wait(struct offramp_directive *directive) {
  if (!directive->condition || !ofr_has_separate_device())
    return;
  struct ofr_queue *queue =
      ofr_queue_for(ofr_current(directive->site), directive->async, directive->site);
  ofr_obey_waits(queue, directive);
  /* The program may have put work of its own on the synchronous queue. */
  if (queue->exposed && !ofr_is_async(queue))
    ofr_wait(queue, directive->site);
  ofr_complete(queue, directive->site);
}

static void translate(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count; i++) {
    struct ofr_piece *piece = &plan->pieces.at[i];
    const struct ofr_mapping *mapping = ofr_look_up(plan, piece);
    if (mapping) {
      piece->shift = mapping->shift;
      ofr_report_mapping(OFR_EVENT_LEND, plan->mover.queue, mapping, plan->mover.site);
    } else if (piece->base && !(piece->flags & OFFRAMP_MAP_IF_PRESENT) &&
               !ofr_is_device_address(plan->mover.queue->device, piece->base)) {
      ofr_report_absent(plan, piece);
    }
  }
}

void offramp_use_device(struct offramp_directive *directive) {
  struct ofr_plan plan;
  if (!begin(&plan, OFR_FOR_CONSTRUCT, directive))
    return;
  ofr_carry_out(&plan, translate);
  ofr_select_device(plan.mover.queue->device, directive->site);
  for (int64_t i = 0; i < directive->map_count; i++)
    if (plan.pieces.at[i].shift)
      directive->maps[i].base = plan.pieces.at[i].base + plan.pieces.at[i].shift;
  ofr_finish_plan(&plan);
}
