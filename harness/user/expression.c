#include "user/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_DEPTH = 50 };
#define MAX_SIZE 0x1p40

void scope_clear(Scope *scope)
{
    g_clear_pointer(&scope->values, g_hash_table_unref);
}

void scope_set(Scope *scope, const char *name, long double value)
{
    if (!scope->values)
        scope->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(scope->values, g_strdup(name), g_memdup2(&value, sizeof value));
}

void scope_set_work_group(Scope *scope, const WorkGroup *group)
{
    static const char *const names[] = {"local_x", "local_y", "local_z"};
    for (int i = 0; i < 3; i++)
        scope_set(scope, names[i], i < group->dimensions ? group->size[i] : 1);
}

bool is_identifier(const char *text)
{
    return *text && !g_ascii_isdigit(*text) && !text[strspn(text, IDENTIFIER_CHARACTERS)];
}

typedef struct {
    const char *at;
    Scope *scope;
    int depth;
    char *problem; /* The first. Parsing then runs into the end of the text. */
} Parser;

/* Takes `problem`. */
static long double give_up(Parser *parser, char *problem)
{
    if (parser->problem)
        g_free(problem);
    else
        parser->problem = problem;
    parser->at = "";
    return 0;
}

static long double expected(Parser *parser, const char *what)
{
    return give_up(parser, *parser->at
                               ? g_strdup_printf("expected %s before `%.20s`", what, parser->at)
                               : g_strdup_printf("expected %s at the end", what));
}

static bool take(Parser *parser, const char *symbol)
{
    parser->at += strspn(parser->at, " \t");
    bool found = strncmp(parser->at, symbol, strlen(symbol)) == 0;
    parser->at += found ? strlen(symbol) : 0;
    return found;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static long double look_up(Parser *parser, const char *name)
{
    for (Scope *scope = parser->scope; scope; scope = scope->outer) {
        const long double *value = scope->values ? g_hash_table_lookup(scope->values, name) : NULL;
        if (value) {
            scope->used = true;
            return *value;
        }
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Scope *scope = parser->scope; scope; scope = scope->outer) {
        g_autoptr(GList) keys = scope->values ? g_hash_table_get_keys(scope->values) : NULL;
        for (const GList *key = keys; key; key = key->next)
            g_ptr_array_add(known, key->data);
    }
    g_ptr_array_sort(known, compare_names);
    g_ptr_array_add(known, NULL);
    g_autofree char *suggestion = text_suggest(name, (const char *const *)known->pdata);
    return give_up(parser,
                   g_strdup_printf("the name \"%s\" has no value here; %s", name, suggestion));
}

static long double parse_operations(Parser *parser, int least_rank);

static long double parse_call(Parser *parser, const char *name)
{
    bool pair = strcmp(name, "min") == 0 || strcmp(name, "max") == 0;
    if (!pair && strcmp(name, "ceil") != 0 && strcmp(name, "floor") != 0)
        return give_up(
            parser,
            g_strdup_printf("unknown function \"%s\"; allowed: ceil, floor, min, max", name));
    long double first = parse_operations(parser, 0);
    if (pair && !take(parser, ","))
        return expected(parser, "a comma");
    long double second = pair ? parse_operations(parser, 0) : 0;
    if (!take(parser, ")"))
        return expected(parser, "`)`");
    if (pair)
        return strcmp(name, "min") == 0 ? fminl(first, second) : fmaxl(first, second);
    return strcmp(name, "ceil") == 0 ? ceill(first) : floorl(first);
}

typedef enum {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERATOR_COUNT
} Operator;

enum { UNARY_RANK = 5 };

/* A higher rank binds tighter. */
static const struct {
    const char *symbol;
    int rank;
} operators[OPERATOR_COUNT] = {{"||", 0}, {"&&", 1}, {"==", 2}, {"!=", 2}, {"<=", 2},
                               {">=", 2}, {"<", 2},  {">", 2},  {"+", 3},  {"-", 3},
                               {"*", 4},  {"/", 4},  {"%", 4}};

static long double parse_operand(Parser *parser)
{
    if (take(parser, "-"))
        return -parse_operations(parser, UNARY_RANK);
    if (take(parser, "(")) {
        long double value = parse_operations(parser, 0);
        return take(parser, ")") ? value : expected(parser, "`)`");
    }
    if (g_ascii_isdigit(parser->at[parser->at[0] == '.']))
        return strtold(parser->at, (char **)&parser->at);
    size_t length = strspn(parser->at, IDENTIFIER_CHARACTERS);
    if (length == 0)
        return expected(parser, "a number or a name");
    g_autofree char *name = g_strndup(parser->at, length);
    parser->at += length;
    return take(parser, "(") ? parse_call(parser, name) : look_up(parser, name);
}

static long double operate(Parser *parser, Operator which, long double left, long double right)
{
    if (which >= DIVIDE && right == 0)
        return give_up(parser, g_strdup("division by zero"));
    if (which >= DIVIDE)
        return which == DIVIDE ? left / right : fmodl(left, right);
    const long double results[] = {
        [OR] = left != 0 || right != 0, [AND] = left != 0 && right != 0, [EQUAL] = left == right,
        [UNEQUAL] = left != right,      [AT_MOST] = left <= right,       [AT_LEAST] = left >= right,
        [LESS] = (left < right),        [MORE] = (left > right),         [ADD] = left + right,
        [SUBTRACT] = left - right,      [MULTIPLY] = left * right};
    return results[which];
}

static Operator take_operator(Parser *parser, int least_rank)
{
    Operator which = OR;
    while (which < OPERATOR_COUNT &&
           (operators[which].rank < least_rank || !take(parser, operators[which].symbol)))
        which++;
    return which;
}

static long double parse_operations(Parser *parser, int least_rank)
{
    if (++parser->depth > MAX_DEPTH)
        return give_up(parser, g_strdup_printf("it is nested over %d deep", MAX_DEPTH));
    long double value = parse_operand(parser);
    for (Operator which; (which = take_operator(parser, least_rank)) != OPERATOR_COUNT;)
        value = operate(parser, which, value, parse_operations(parser, operators[which].rank + 1));
    parser->depth--;
    return value;
}

bool evaluate(const cJSON *value, Scope *scope, long double *result, const char *where,
              GError **error)
{
    if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        *result = value->valuedouble;
        return true;
    }
    if (!cJSON_IsString(value))
        return fail(error, ERROR_INPUT, "%s: expected a number, or an expression such as \"n / 4\"",
                    where);
    Parser parser = {.at = value->valuestring, .scope = scope};
    *result = parse_operations(&parser, 0);
    if (*parser.at)
        expected(&parser, "an operator");
    if (!isfinite(*result))
        give_up(&parser, g_strdup("the value is too large"));
    g_autofree char *problem = parser.problem;
    return !problem ||
           fail(error, ERROR_INPUT, "%s: in \"%.60s\": %s", where, value->valuestring, problem);
}

int evaluate_sizes(const cJSON *value, Scope *scope, SizeRules rules, size_t *sizes,
                   const char *where, GError **error)
{
    if (list_length(value) < 1 || list_length(value) > rules.most_count)
        return fail(error, ERROR_INPUT, "%s: expected one size, or an array of at most %d", where,
                    rules.most_count);
    int count = 0;
    LIST_FOR_EACH(item, value) {
        long double size = 0;
        if (!evaluate(item, scope, &size, where, error))
            return 0;
        if (rules.round_up)
            size = ceill(size);
        if (size < rules.least || size > MAX_SIZE || size != floorl(size))
            return fail(error, ERROR_INPUT,
                        "%s: expected a whole number from %zu to 2^40, found %.15Lg", where,
                        rules.least, size);
        sizes[count++] = (size_t)size;
    }
    return count;
}
