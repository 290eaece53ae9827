/* The parser alone: what valid directives mean, and that no sequence of tokens upsets it. */
/* { dg-do unit } */
#include "check.h"
#include "support/accepted.h"

#include <ctype.h>
#include <string.h>

enum { MAX_TOKENS = 128, ROUNDS = 40000 };

static struct dir_token tokens[MAX_TOKENS];
static struct dir_source source = {.tokens = tokens};

static struct dir_token make_token(const char *text) {
  enum dir_token_kind kind = isalpha(text[0]) ? DIR_TOKEN_WORD
                             : text[0] == '"' ? DIR_TOKEN_STRING
                                              : DIR_TOKEN_OTHER;
  return (struct dir_token){kind, text, 0};
}

/* LINE has blanks between its tokens. */
static void lex(const char *line) {
  source.count = 0;
  for (char *text = strtok(ir_format("%s", line), " "); text; text = strtok(NULL, " "))
    tokens[source.count++] = make_token(text);
}

static struct dir_result result;

static const struct directive *parse(const char *line) {
  lex(line);
  source.is_cxx = true;
  result = dir_parse_openacc(&source);
  if (result.error)
    fprintf(stderr, "%s: %s\n", line, result.error);
  CHECK(!result.error);
  return result.directive;
}

static bool spells(dir_operand operand, const char *want) {
  struct dir_span span = result.operands.items[operand - 1].tokens;
  const char *text = "";
  for (size_t i = span.first; i < span.end; i++)
    text = ir_format("%s%s", text, tokens[i].text);
  return strcmp(text, want) == 0;
}

static const struct dir_variable *first_variable(const char *line) {
  return parse(line)->clauses.items[0]->variables.items[0];
}

static void sections(void) {
  const struct dir_variable *v =
      first_variable("data copy ( s [ i ] -> t . a [ : n ] [ k : ] [ j ] )");
  CHECK(spells(v->base, "s[i]->t.a") && !v->base_is_value && v->subscripts.count == 3);
  struct dir_subscript **s = v->subscripts.items;
  CHECK(!s[0]->lower && spells(s[0]->length, "n") && spells(s[1]->lower, "k") && !s[1]->length);
  CHECK(!s[1]->is_index && s[2]->is_index && spells(s[2]->lower, "j"));

  v = first_variable("data copy ( :: a [ c ? x :: y : 1 : d ? 2 : 3 ] )");
  CHECK(spells(v->base, "::a") && spells(v->subscripts.items[0]->lower, "c?x::y:1"));
  CHECK(spells(v->subscripts.items[0]->length, "d?2:3"));

  CHECK(
      spells(first_variable("data copy ( A < B < int , 2 >> :: x , y )")->base, "A<B<int,2>>::x"));
  CHECK(first_variable("data copy ( this [ 0 : 1 ] )")->base_is_value);
  CHECK(first_variable("data copy ( ( ( char * ) p ) [ 0 : n ] )")->base_is_value);
  CHECK(!first_variable("data copy ( ( * p ) [ 0 : n ] )")->base_is_value);
  CHECK(spells(first_variable("data create ( zero )")->base, "zero"));
}

static void clauses(void) {
  const struct directive *d = parse("data present_or_copy ( a ) , pcreate ( zero : b )");
  CHECK_EQUAL(d->clauses.items[0]->map_flags, OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM);
  CHECK_EQUAL(d->clauses.items[1]->map_flags, OFFRAMP_MAP_ZERO);

  const struct dir_clause *wait =
      parse("wait ( devnum : d : queues : a < b , c > d )")->clauses.items[0];
  CHECK(spells(wait->device_number, "d") && wait->values.count == 2);

  d = parse("parallel loop gang ( static : * , dim : 2 , 8 ) vector ( length : f < 1 , 2 > ( ) ) "
            "collapse ( force : 2 ) tile ( * , 4 )");
  CHECK(d->construct == DIR_PARALLEL && d->has_loop && dir_levels(d) == (IR_GANG | IR_VECTOR));
  CHECK(spells(dir_find(d, DIR_CLAUSE_GANG)->dimension, "2"));
  CHECK(spells(dir_find(d, DIR_CLAUSE_VECTOR)->values.items[0], "f<1,2>()"));
  CHECK(dir_find(d, DIR_CLAUSE_COLLAPSE)->force && !dir_find(d, DIR_CLAUSE_TILE)->values.items[0]);

  d = parse("routine ( space :: f ) vector bind ( \"g\" )");
  CHECK(strcmp(d->routine, "space::f") == 0 &&
        strcmp(dir_find(d, DIR_CLAUSE_BIND)->symbol, "g") == 0);
}

static void device_types(void) {
  const struct directive *d =
      parse("loop seq device_type ( nvidia ) gang device_type ( * ) vector");
  CHECK(dir_levels(d) == IR_GANG && !dir_find(d, DIR_CLAUSE_SEQ));
  CHECK(dir_levels(parse("loop worker device_type ( abacus ) seq")) == IR_WORKER);

  d = parse("kernels async ( 1 ) wait device_type ( host , opencl ) async ( 2 )");
  CHECK_EQUAL(d->clauses.items[0]->devices,
              DIR_DEVICE_ALL & ~(DIR_DEVICE_HOST | DIR_DEVICE_OPENCL));
  CHECK_EQUAL(d->clauses.items[1]->devices, DIR_DEVICE_ALL);
  CHECK_EQUAL(d->clauses.items[2]->devices, DIR_DEVICE_HOST | DIR_DEVICE_OPENCL);
}

static void mutate(const struct dir_token *pool, size_t pool_size) {
  size_t at = random_below(source.count + 1);
  struct dir_token other = pool[random_below(pool_size)];
  int change = at == source.count ? 0 : random_below(3);
  if (change == 0)
    memmove(&tokens[at + 1], &tokens[at], (source.count++ - at) * sizeof *tokens);
  if (change == 1)
    memmove(&tokens[at], &tokens[at + 1], (--source.count - at) * sizeof *tokens);
  else
    tokens[at] = other;
}

static void mutated_directives(void) {
  static const char *const seeds[] = {
      "parallel loop copy ( a [ 0 : n ] [ : m ] , s -> p [ c ? 1 : 2 : ] )",
      "serial loop reduction ( + : x ) if ( n )",
      "loop gang ( num : 2 , static : * ) tile ( * , 2 )",
      "loop device_type ( nvidia , host ) vector ( 4 )",
      "wait ( devnum : 1 : queues : f < a , b < c >> ( { 1 } ) , 2 ) async",
      "routine ( :: a :: f ) gang ( dim : 1 ) bind ( \"g\" ) nohost ;",
      "enter data create ( zero : this [ : 1 ] , ( * p ) . q [ i ] ) attach ( v . f ( ) )",
      "set device_type ( * ) default_async ( 1 )",
      "cache ( readonly : a [ i : 2 ] )",
      "atomic update capture",
      "parallel loop swapin ( b ( dimension order : 1 , 2 ) ) cache ( t : 16 ) tile ( x : n , 2 )",
      "data copyin ( a [ i ] [ * ] ) annotate ( dimension ( p ( n , m ) ) ; tilemask = ( j : a ) )",
      "region for parallel , seq ( 8 ) local ( a [ 0 : n - 1 ] ) kernel",
      "kernels default ( none ) num_gangs ( 1 , 2 ) self",
  };
  static struct dir_token pool[COUNT(seeds) * MAX_TOKENS];
  size_t pool_size = 0;
  for (size_t i = 0; i < COUNT(seeds); i++) {
    parse(seeds[i]);
    memcpy(&pool[pool_size], tokens, source.count * sizeof *tokens);
    pool_size += source.count;
  }

  int accepted = 0;
  for (int round = 0; round < ROUNDS; round++) {
    lex(seeds[random_below(COUNT(seeds))]);
    for (int changes = 1 + random_below(4); changes > 0; changes--)
      mutate(pool, pool_size);
    for (size_t i = 0; i < source.count; i++)
      tokens[i].at = i;
    source.is_cxx = random_below(2);
    result = dir_parse_openacc(&source);
    if (result.error)
      CHECK(result.error[0] && (result.error_at < source.count || source.count == 0));
    else
      check_accepted(&source, &result);
    accepted += !result.error;
  }
  CHECK(accepted > ROUNDS / 50 && accepted < ROUNDS / 2);
}

int main(void) {
  sections();
  clauses();
  device_types();
  mutated_directives();
  return 0;
}
