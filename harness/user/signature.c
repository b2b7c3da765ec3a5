#include "user/signature.h"

#include <stdlib.h>
#include <string.h>

#include "user/source.h"

/* Tokens [start, end). */
typedef struct {
    char **start, **end;
} Tokens;

static bool is(const char *token, const char *text)
{
    return token && strcmp(token, text) == 0;
}

/* OpenCL's qualifiers may start with two underscores. */
static bool is_keyword(const char *token, const char *word)
{
    return is(token, word) || (g_str_has_prefix(token, "__") && is(token + 2, word));
}

/* Words and single symbols; a string is one token. Line marks are left out. */
static char **tokenize(const char *source)
{
    g_autofree char *text = source_without_comments(source);
    GPtrArray *tokens = g_ptr_array_new();
    for (const char *at = text; *(at += strspn(at, " \t\n\f\v"));) {
        size_t length = strspn(at, IDENTIFIER_CHARACTERS);
        if (*at == '"')
            length = 1 + strcspn(at + 1, "\"\n") + (at[1 + strcspn(at + 1, "\"\n")] == '"');
        else if (length == 0)
            length = at[0] == '#' && at[1] == '#' ? 2 : 1;
        if (*at == '#' && strncmp(at, "#line ", strlen("#line ")) == 0)
            length = strcspn(at, "\n");
        else
            g_ptr_array_add(tokens, g_strndup(at, length));
        at += length;
    }
    g_ptr_array_add(tokens, NULL);
    return (char **)g_ptr_array_free(tokens, FALSE);
}

/* What lies between the bracket at `open` and its partner, or the end of the program. */
static Tokens enclosed(char **open)
{
    const char *close = is(*open, "(") ? ")" : "}";
    char **at = open + 1;
    for (int depth = 1; *at; at++) {
        depth += is(*at, *open) - is(*at, close);
        if (depth == 0)
            break;
    }
    return (Tokens){open + 1, at};
}

/* Takes the tokens before the next `separator` outside parentheses off the front of `rest`. */
static Tokens take_until(Tokens *rest, const char *separator)
{
    Tokens piece = {rest->start, rest->start};
    for (int depth = 0; piece.end < rest->end && (depth > 0 || !is(*piece.end, separator));
         piece.end++)
        depth += is(*piece.end, "(") - is(*piece.end, ")");
    rest->start = piece.end + (piece.end < rest->end);
    return piece;
}

static bool is_word(const char *token)
{
    return g_ascii_isalnum(*token) || *token == '_';
}

static char *join(Tokens tokens)
{
    GString *text = g_string_new(NULL);
    for (char **at = tokens.start; at < tokens.end; at++) {
        if (at > tokens.start && is_word(at[-1]) && is_word(*at))
            g_string_append_c(text, ' ');
        g_string_append(text, *at);
    }
    return g_string_free(text, FALSE);
}

static bool has(Tokens tokens, const char *word)
{
    for (char **at = tokens.start; at < tokens.end; at++)
        if (is_keyword(*at, word))
            return true;
    return false;
}

static bool is_qualifier(const char *token)
{
    static const char *const words[] = {
        "const",   "volatile",  "restrict",   "restrict__", "global", "local",    "constant",
        "private", "read_only", "write_only", "read_write", "struct", "unsigned", "signed"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (is_keyword(token, words[i]))
            return true;
    return false;
}

static ParameterKind kind_of(Tokens tokens, const char *type_name)
{
    if (has(tokens, "*") || has(tokens, "["))
        return has(tokens, "local")                               ? PARAMETER_LOCAL
               : has(tokens, "global") || has(tokens, "constant") ? PARAMETER_BUFFER
                                                                  : PARAMETER_UNKNOWN;
    if (is(type_name, "image2d_t"))
        return PARAMETER_IMAGE;
    if (is(type_name, "sampler_t"))
        return PARAMETER_SAMPLER;
    return data_type_find(type_name, &(DataType){0}) ? PARAMETER_VALUE : PARAMETER_UNKNOWN;
}

/* The name is the last word that is no qualifier, and the type is the one before it. */
static Parameter read_declaration(Tokens tokens)
{
    Tokens rest = tokens;
    Tokens head = take_until(&rest, "[");
    const char *name = "";
    const char *type = "";
    for (char **at = head.start; at < head.end; at++) {
        if (is_identifier(*at) && !is_qualifier(*at)) {
            /* In "long int", the first word decides. */
            type = is(name, "int") && (is(type, "long") || is(type, "short")) ? type : name;
            name = *at;
        }
    }
    Parameter parameter = {.name = g_strdup(name)};
    parameter.type_name = has(head, "unsigned")
                              ? g_strconcat("u", is(type, "") ? "int" : type, NULL)
                              : g_strdup(type);
    parameter.kind = kind_of(tokens, parameter.type_name);
    if (rest.start < rest.end)
        parameter.length = (int)MIN(g_ascii_strtoull(*rest.start, NULL, 0), G_MAXINT);
    Tokens pointee = {head.start, head.start};
    while (pointee.end < head.end && !is(*pointee.end, "*"))
        pointee.end++;
    parameter.constant = has(pointee, "constant");
    parameter.read_only = parameter.kind == PARAMETER_IMAGE
                              ? !has(pointee, "write_only") && !has(pointee, "read_write")
                              : has(pointee, "const") || parameter.constant;
    return parameter;
}

static void parameter_clear(void *pointer)
{
    g_free(((Parameter *)pointer)->name);
    g_free(((Parameter *)pointer)->type_name);
}

static GArray *parameters_new(void)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(Parameter));
    g_array_set_clear_func(parameters, parameter_clear);
    return parameters;
}

static void read_parameters(Signature *signature, Tokens list)
{
    signature->parameters = parameters_new();
    signature->sure = !has(list, "#");
    /* Parentheses may be a macro's, unless they make a pointer to an array. */
    for (char **at = list.start; at < list.end; at++)
        signature->sure &= !is(at[0], "(") || is(at[1], "*");
    while (list.start < list.end && !(is(*list.start, "void") && list.start + 1 == list.end)) {
        Parameter parameter = read_declaration(take_until(&list, ","));
        signature->sure &= *parameter.type_name != '\0';
        g_array_append_val(signature->parameters, parameter);
    }
}

static char **read_group(Tokens head)
{
    for (char **at = head.start; at < head.end; at++) {
        if (is(at[0], "reqd_work_group_size") && is(at[1], "(")) {
            Tokens sizes = enclosed(at + 1);
            char **group = g_new0(char *, 4);
            for (int i = 0; i < 3; i++)
                group[i] = join(take_until(&sizes, ","));
            return group;
        }
    }
    return NULL;
}

static void signature_free(void *pointer)
{
    Signature *signature = pointer;
    g_free(signature->name);
    g_array_unref(signature->parameters);
    g_strfreev(signature->group);
    g_free(signature->body);
    g_free(signature);
}

/* `head` is all from the last statement to a brace: "kernel ... void name(...)", if it is one. */
static void scan_definition(Program *program, Tokens head)
{
    char **at = head.start;
    while (at + 2 < head.end && !(is(at[0], "void") && is_identifier(at[1]) && is(at[2], "(")))
        at++;
    if (at + 2 >= head.end || !has((Tokens){head.start, at}, "kernel"))
        return;
    Signature *earlier = (Signature *)program_kernel(program, at[1]);
    if (earlier) {
        earlier->sure = false;
        return;
    }
    Signature *signature = g_new0(Signature, 1);
    signature->name = g_strdup(at[1]);
    signature->group = read_group(head);
    signature->body = join(enclosed(head.end));
    read_parameters(signature, enclosed(at + 2));
    g_ptr_array_add(program->kernels, signature);
}

Program *program_scan(const char *source)
{
    Program *program = g_new(Program, 1);
    program->tokens = tokenize(source);
    program->kernels = g_ptr_array_new_with_free_func(signature_free);
    char **start = program->tokens;
    for (char **at = start; *at; at++) {
        if (is(*at, "{"))
            scan_definition(program, (Tokens){start, at});
        if (strchr("{};", **at))
            start = at + 1;
    }
    return program;
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_strfreev(program->tokens);
    g_ptr_array_unref(program->kernels);
    g_free(program);
}

const Signature *program_kernel(const Program *program, const char *name)
{
    for (guint i = 0; i < program->kernels->len; i++)
        if (is(((const Signature *)program->kernels->pdata[i])->name, name))
            return program->kernels->pdata[i];
    return NULL;
}

char **program_kernel_names(const Program *program)
{
    char **names = g_new0(char *, program->kernels->len + 1);
    for (guint i = 0; i < program->kernels->len; i++)
        names[i] = g_strdup(((const Signature *)program->kernels->pdata[i])->name);
    return names;
}

bool program_mentions(const Program *program, const char *token)
{
    return g_strv_contains((const char *const *)program->tokens, token);
}

/* What `name` stands for, if a typedef or a macro that defines it starts at `at`. */
static char *definition_at(char **at, const char *name)
{
    if (is(at[0], "define") && is(at[1], name))
        return g_strdup(at[2]);
    if (!is(at[0], "typedef"))
        return NULL;
    Tokens declaration = {at + 1, at + 1};
    while (*declaration.end && !strchr(";{", **declaration.end))
        declaration.end++;
    Parameter alias = read_declaration(declaration);
    char *meaning = is(alias.name, name) ? g_steal_pointer(&alias.type_name) : NULL;
    parameter_clear(&alias);
    return meaning;
}

static bool guess_type(const Program *program, const char *name, int depth, DataType *type)
{
    if (data_type_find(name, type))
        return true;
    bool found = false;
    for (char **at = program->tokens; *at && depth > 0; at++) {
        g_autofree char *meaning = definition_at(at, name);
        DataType candidate = {0};
        if (!meaning || !guess_type(program, meaning, depth - 1, &candidate))
            continue;
        if (!found || element_size(candidate.element) == 4)
            *type = candidate;
        found = true;
        if (element_size(type->element) == 4)
            break;
    }
    return found;
}

bool program_guess_type(const Program *program, const char *name, DataType *type)
{
    enum { MOST_ALIASES = 3 };
    return guess_type(program, name, MOST_ALIASES, type);
}

guint64 program_guess_number(const Program *program, const char *text)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &number, NULL);
    for (char **at = program->tokens; *at && number == 0; at++) {
        g_autofree char *meaning = definition_at(at, text);
        g_ascii_string_to_unsigned(meaning ? meaning : "", 10, 1, G_MAXINT, &number, NULL);
    }
    return number;
}

static GArray *read_members(Tokens body)
{
    GArray *members = parameters_new();
    while (body.start < body.end) {
        Tokens statement = take_until(&body, ";");
        /* In "float x, y;" the later names share the first one's type. */
        for (const char *type = NULL; statement.start < statement.end;) {
            Parameter member = read_declaration(take_until(&statement, ","));
            if (type) {
                g_free(member.type_name);
                member.type_name = g_strdup(type);
            }
            type = member.type_name;
            g_array_append_val(members, member);
        }
    }
    return members;
}

GArray *program_struct_members(const Program *program, const char *name)
{
    for (char **at = program->tokens; at[0] && at[1]; at++) {
        char **brace = is(at[1], "{") ? at + 1 : at + 2;
        if (!is(at[0], "struct") || !is(*brace, "{"))
            continue;
        Tokens body = enclosed(brace);
        if (is(at[1], name) || (body.end[0] && is(body.end[1], name)))
            return read_members(body);
    }
    return NULL;
}
