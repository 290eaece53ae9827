/* Values and accesses in the words of the user's source, for remarks.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/wording.h"
#include "ir/build.h"
#include "kernelc/analyse/extreme.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Definitions form a graph that can be exponentially larger as a tree. */
enum { DEEPEST_WORDING = 6 };

static bool is_at(const struct ir_spelling *spelling, struct ir_location at,
                  enum ir_spelling_role role) {
  return spelling->at.line == at.line && spelling->at.column == at.column &&
         spelling->role == role && at.file && strcmp(spelling->at.file, at.file) == 0;
}

static const char *spelling_at(const struct ir_unit *unit, struct ir_location at,
                               enum ir_spelling_role role) {
  IR_EACH (spelling, unit->spellings)
    if (is_at(spelling, at, role))
      return spelling->text;
  return NULL;
}

bool is_in_a_clause(const struct ir_unit *unit, const struct ir_region *region, const char *array) {
  array += strncmp(array, "this->", strlen("this->")) == 0 ? strlen("this->") : 0;
  IR_EACH (spelling, unit->spellings)
    if (is_at(spelling, region->function->at, IR_SPELLS_CLAUSE) &&
        strcmp(spelling->text, array) == 0)
      return true;
  return false;
}

/* Null if the plugin recorded none. */
static const char *access_spelling(const struct ir_unit *unit, const struct access *access) {
  if (!access->memory)
    return NULL;
  const char *own =
      spelling_at(unit, access->stmt->at, access->writes ? IR_SPELLS_STORE : IR_SPELLS_LOAD);
  /* What a callee reads through a reference, as std::max does, is spelled where it is passed. */
  const struct ir_stmt *address = reaching_assignment(access->memory->address, access->stmt);
  const char *passed = address ? spelling_at(unit, address->at, IR_SPELLS_LOAD) : NULL;
  bool is_argument = own && passed && own[strlen(own) - 1] == ')' && strstr(own, passed);
  return is_argument ? passed : own;
}

const char *access_text(const struct ir_unit *unit, const struct access *access) {
  const char *spelling = access_spelling(unit, access);
  return spelling ? spelling : access_title(unit, access);
}

const char *subscripted_text(const struct ir_unit *unit, const struct access *access,
                             const char **subscripts) {
  const char *text = access_spelling(unit, access), *last = NULL;
  int depth = 0;
  for (const char *c = text; c && *c; c++) {
    last = !depth && c > text && (*c == '[' || *c == '(') ? c : last;
    depth += (*c == '[' || *c == '(') - (*c == ']' || *c == ')');
  }
  if (subscripts)
    *subscripts = last;
  return last ? ir_copy_bytes(text, last - text) : NULL;
}

/* Optimisation names a loaded pointer after its member, which in a library's class means nothing.
 */
const char *access_title(const struct ir_unit *unit, const struct access *access) {
  const char *name = access_name(access), *array = subscripted_text(unit, access, NULL);
  if (access->base && access->base->name && *name != '_')
    return name;
  return array ? ir_copy_bytes(array, strcspn(array, "[")) : *name == '_' ? "a container" : name;
}

static const struct poly *name_poly(const char *name) {
  return name ? poly_factor(ir_text(name)) : NULL;
}

struct wording {
  const struct ir_unit *unit;
  const struct ir_region *region;
  int depth;
};

static const struct poly *word(struct wording w, struct ir_expr *expr);

static const struct poly *word_load(struct wording w, struct ir_stmt *load) {
  const struct ir_expr *address = load->load.address;
  if (!ir_is_integer(load->dest->type))
    return NULL;
  const struct ir_argument *whole =
      address->kind == IR_VAR ? argument_of(w.region, address->var) : NULL;
  if (whole && whole->kind == IR_ARGUMENT_OBJECT && whole->bytes == ir_type_bytes(load->dest->type))
    return name_poly(whole->var->name);
  return name_poly(spelling_at(w.unit, load->at, IR_SPELLS_LOAD));
}

static const struct poly *word_variable(struct wording w, struct ir_var *var) {
  const struct ir_argument *argument = argument_of(w.region, var);
  if (argument)
    return argument->shape.size ? shape_poly(argument->shape.size) : name_poly(var->name);
  if (var->definition && var->definition->kind == IR_ASSIGN)
    return word(w, var->definition->value);
  /* A load that was moved out of a loop has a second assignment, for when that does not run. */
  IR_EACH (stmt, ir_flatten(w.region->function->body))
    if (stmt->dest == var && stmt->kind == IR_LOAD)
      return word_load(w, stmt);
    else if (stmt->dest == var && !(stmt->kind == IR_ASSIGN && ir_is_int(stmt->value, 0)))
      break;
  return NULL;
}

static const char *term_text(struct term sorted);

static const char *operand_text(const struct poly *operand) {
  bool is_simple = operand->terms.count == 1 &&
                   operand->terms.items[0]->degree == (operand->terms.items[0]->coefficient == 1);
  return is_simple && operand->terms.items[0]->coefficient > 0
             ? term_text(*operand->terms.items[0])
             : ir_format("(%s)", poly_text(operand));
}

static const struct poly *word_operation(struct wording w, struct ir_expr *expr) {
  enum ir_op op = expr->apply.op;
  const struct poly *a = ir_op_operands(op) ? word(w, expr->apply.args[0]) : NULL;
  if (op == IR_CONVERT || op == IR_NEG)
    return poly_scale(a, op == IR_NEG ? -1 : 1);
  const struct poly *b = ir_op_operands(op) == 2 ? word(w, expr->apply.args[1]) : NULL;
  if (!a || !b)
    return NULL;
  switch (op) {
  case IR_ADD:
    return poly_add(a, b);
  case IR_SUB:
    return poly_sub(a, b);
  case IR_MUL:
    return poly_mul(a, b);
  case IR_DIV:
  case IR_REM:
  case IR_SHR: {
    const char *sign = op == IR_DIV ? "/" : op == IR_REM ? "%" : ">>";
    return name_poly(ir_format("(%s%s%s)", operand_text(a), sign, operand_text(b)));
  }
  case IR_MIN:
  case IR_MAX:
    /* A count of iterations is kept from going negative. */
    if (op == IR_MAX && (poly_is_zero(a) || poly_is_zero(b)))
      return poly_add(a, b);
    return name_poly(ir_format("%s(%s,%s)", ir_op_name(op), poly_text(a), poly_text(b)));
  default:
    return NULL;
  }
}

static const struct poly *word(struct wording w, struct ir_expr *expr) {
  if (expr->kind == IR_INT || expr->kind == IR_STRING)
    return poly_factor(expr);
  if (expr->kind == IR_APPLY)
    return ir_is_integer(expr->type) ? word_operation(w, expr) : NULL;
  return expr->kind == IR_VAR && w.depth++ < DEEPEST_WORDING ? word_variable(w, expr->var) : NULL;
}

const struct poly *shape_poly(struct ir_expr *expr) {
  return word((struct wording){.depth = DEEPEST_WORDING}, expr);
}

/* A value with no name, such as that of `v.size()`, may be the bound of a loop that spells it. */
static const struct poly *word_factor(struct wording w, struct scope *scope,
                                      struct ir_expr *factor) {
  if (factor->kind == IR_STRING || counted_loop(scope, factor))
    return poly_factor(factor);
  const struct poly *named = word(w, factor);
  IR_EACH (loop, ir_flatten(ir_list_of(scope->stmt)))
    if (!named && loop->kind == IR_FOR && poly_equal(trip_count(scope, loop), poly_factor(factor)))
      named = name_poly(spelling_at(w.unit, loop->at, IR_SPELLS_TRIPS));
  return named;
}

const struct poly *named_poly(const struct ir_unit *unit, const struct ir_region *region,
                              struct scope *scope, const struct poly *poly) {
  if (!poly)
    return NULL;
  const struct poly *sum = poly_constant(0);
  IR_EACH (term, poly->terms) {
    const struct poly *product = poly_constant(term->coefficient);
    for (unsigned f = 0; f < term->degree; f++)
      product = poly_mul(product,
                         word_factor((struct wording){unit, region, 0}, scope, term->factors[f]));
    sum = poly_add(sum, product);
  }
  return sum;
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(struct ir_expr *const *)a)->string.bytes,
                (*(struct ir_expr *const *)b)->string.bytes);
}

/* Without its sign. */
static const char *term_text(struct term sorted) {
  const struct term *term = &sorted;
  qsort((void *)sorted.factors, sorted.degree, sizeof(struct ir_expr *), compare_names);
  uint64_t size =
      term->coefficient < 0 ? -(uint64_t)term->coefficient : (uint64_t)term->coefficient;
  const char *text = size != 1 || !term->degree ? ir_format("%" PRIu64, size) : NULL;
  for (unsigned f = 0; f < term->degree; f++) {
    const char *name = term->factors[f]->string.bytes;
    text = text ? ir_format("%s*%s", text, name) : name;
  }
  return text;
}

const char *poly_text(const struct poly *named) {
  if (!named)
    return "?";
  const char *text = "";
  /* What is added comes first, and on each side the constant comes last. */
  for (int is_negative = 0; is_negative < 2; is_negative++)
    for (int degree = MAX_DEGREE; degree >= 0; degree--)
      IR_EACH (term, named->terms)
        if ((int)term->degree == degree && (term->coefficient < 0) == is_negative)
          text = ir_format("%s%s%s", text, is_negative ? "-" : *text ? "+" : "", term_text(*term));
  bool is_one_name = named->terms.count == 1 && named->terms.items[0]->degree == 1;
  if (is_one_name && *text == '(' && text[strlen(text) - 1] == ')')
    return ir_copy_bytes(text + 1, strlen(text) - 2);
  return *text ? text : "0";
}

const char *listed(const char *list, const char *item) {
  if (!list)
    return item;
  bool is_there = strstr(ir_format(",%s,", list), ir_format(",%s,", item));
  return is_there ? list : ir_format("%s,%s", list, item);
}
