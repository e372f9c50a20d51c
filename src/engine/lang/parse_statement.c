/* Statements and blocks, and the two ways into the parser. */
#include <string.h>

#include "engine/lang/parser.h"

static Syntax *parse_statement(Parser *parser);

static bool ends_statement(TokenKind kind)
{
    return kind == TOKEN_NEWLINE || kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_BRACE ||
           kind == TOKEN_END;
}

static bool next_is_word(const Parser *parser, const char *word)
{
    const Token *token = &parser->token;
    return token->kind == TOKEN_NAME && token->end - token->begin == strlen(word) &&
           memcmp(parser->lexer.source->text + token->begin, word, strlen(word)) == 0;
}

static void fail_at_next(Parser *parser, const char *message)
{
    parser_fail_at(parser, parser_node(parser, SYNTAX_NONE), message);
}

/* Up to a closing brace or the end. A statement that ends in a block needs no separator. */
static void parse_statements(Parser *parser, Syntax *block)
{
    ListBuilder statements = {block};
    for (;;) {
        while (parser_accept(parser, TOKEN_NEWLINE) || parser_accept(parser, TOKEN_SEMICOLON))
            continue;
        if (parser->token.kind == TOKEN_END || parser->token.kind == TOKEN_CLOSE_BRACE)
            return;
        list_append(&statements, parse_statement(parser));
        if (!parser_failed(parser) && !ends_statement(parser->token.kind) &&
            parser->lexer.source->text[parser->previous_end - 1] != '}')
            parser_fail_expecting(parser, "an operator or the end of the statement");
    }
}

static Syntax *parse_block(Parser *parser)
{
    if (parser->token.kind == TOKEN_COLON)
        fail_at_next(parser, "a block goes in braces, with no colon, as in: if x > 0 { print(x) }");
    if (parser->token.kind == TOKEN_ASSIGN)
        fail_at_next(parser, "expected '{', found '='; to compare, write ==");
    parser->open_blocks++;
    while (parser_accept(parser, TOKEN_NEWLINE))
        continue;
    Syntax *block = parser_node(parser, SYNTAX_BLOCK);
    parser_enter(parser);
    parser_expect(parser, TOKEN_OPEN_BRACE);
    parse_statements(parser, block);
    parser_expect(parser, TOKEN_CLOSE_BRACE);
    parser_leave(parser);
    parser->open_blocks--;
    return block;
}

/* A node at the keyword that comes next, which it reads. */
static Syntax *keyword_node(Parser *parser, SyntaxKind kind)
{
    Syntax *syntax = parser_node(parser, kind);
    parser_advance(parser);
    return syntax;
}

static Syntax *parse_if(Parser *parser)
{
    ListBuilder branches = {parser_node(parser, SYNTAX_IF)};
    for (;;) {
        bool is_else = parser->token.kind == TOKEN_ELSE;
        Syntax *branch = keyword_node(parser, SYNTAX_BRANCH);
        if (!is_else || parser_accept(parser, TOKEN_IF))
            branch->left = parse_expression(parser);
        branch->right = parse_block(parser);
        list_append(&branches, branch);
        while (parser_accept(parser, TOKEN_NEWLINE))
            continue;
        if (!branch->left || (parser->token.kind != TOKEN_ELIF && parser->token.kind != TOKEN_ELSE))
            return branches.owner;
    }
}

void check_target(Parser *parser, const Syntax *target, bool may_unpack)
{
    if (parser_failed(parser))
        return;
    if (may_unpack && (target->kind == SYNTAX_TUPLE || target->kind == SYNTAX_LIST) &&
        !target->right) {
        for (const Syntax *item = target->list; item; item = item->next)
            check_target(parser, item, true);
        return;
    }
    const Syntax *root = target;
    for (; root->kind == SYNTAX_SUBSCRIPT || root->kind == SYNTAX_PROPERTY; root = root->left)
        if (root->kind == SYNTAX_PROPERTY && strcmp(root->name->name, "real") != 0 &&
            strcmp(root->name->name, "imag") != 0)
            parser_fail_at(parser, root, "of the properties, only .real and .imag can be assigned");
    if (root->kind != SYNTAX_NAME)
        parser_fail_at(parser, target, "cannot assign to this: it is no variable or part of one");
}

static Syntax *parse_loop(Parser *parser, SyntaxKind kind)
{
    Syntax *loop = keyword_node(parser, kind);
    if (kind == SYNTAX_FOR)
        loop->list = parse_targets(parser);
    loop->left = parse_expressions(parser);
    parser->loops++;
    loop->right = parse_block(parser);
    parser->loops--;
    return loop;
}

/* A definition assigns a function to its name. */
static Syntax *definition_of(Parser *parser, Syntax *function)
{
    ListBuilder targets = {parser_node(parser, SYNTAX_ASSIGN)};
    Syntax *name = parser_node(parser, SYNTAX_NAME);
    name->name = function->name;
    name->place = targets.owner->place = function->place;
    list_append(&targets, name);
    targets.owner->right = function;
    return targets.owner;
}

static Syntax *parse_header(Parser *parser)
{
    Syntax *function = parser_node(parser, SYNTAX_FUNCTION);
    function->name = parser_expect_name(parser);
    parser_expect(parser, TOKEN_OPEN_PARENTHESIS);
    parse_parameters(parser, function, TOKEN_CLOSE_PARENTHESIS);
    return function;
}

static Syntax *parse_def(Parser *parser)
{
    parser_advance(parser);
    Syntax *function = parse_header(parser);
    int loops = parser->loops;
    bool in_function = parser->in_function;
    parser->loops = 0;
    parser->in_function = true;
    function->right =
        parser_accept(parser, TOKEN_ASSIGN) ? parse_expressions(parser) : parse_block(parser);
    parser->loops = loops;
    parser->in_function = in_function;
    return definition_of(parser, function);
}

/* f(x, k=2) = value, whose left side has been read as a call. */
static Syntax *parse_short_definition(Parser *parser, Syntax *call)
{
    call->kind = SYNTAX_FUNCTION;
    check_parameters(parser, call);
    parser_advance(parser);
    call->right = parse_expressions(parser);
    return definition_of(parser, call);
}

static Syntax *parse_assignment(Parser *parser, Syntax *first)
{
    Syntax *assignment = parser_node(parser, SYNTAX_ASSIGN);
    assignment->place.begin = first->place.begin;
    if (parser->token.kind == TOKEN_AUGMENTED) {
        assignment->kind = SYNTAX_AUGMENTED;
        assignment->operation = parser->token.operation;
        check_target(parser, assignment->left = first, false);
        parser_advance(parser);
        assignment->right = parse_expressions(parser);
        return parser_finish(parser, assignment);
    }
    ListBuilder targets = {assignment};
    assignment->right = first;
    while (parser_accept(parser, TOKEN_ASSIGN)) {
        check_target(parser, assignment->right, true);
        list_append(&targets, assignment->right);
        assignment->right = parse_expressions(parser);
    }
    return parser_finish(parser, assignment);
}

/* "default" is a keyword only here, before a name. */
static Syntax *parse_default(Parser *parser)
{
    Syntax *statement = keyword_node(parser, SYNTAX_DEFAULT);
    statement->left = parser_node(parser, SYNTAX_NAME);
    statement->left->name = parser_expect_name(parser);
    parser_expect(parser, TOKEN_ASSIGN);
    statement->right = parse_expressions(parser);
    return parser_finish(parser, statement);
}

static void refuse_python_statement(Parser *parser)
{
    if (next_is_word(parser, "global") || next_is_word(parser, "nonlocal"))
        fail_at_next(parser, "assignments in a function are local: return the new value instead");
    if (next_is_word(parser, "from"))
        fail_at_next(parser, "every function is built in, so there is nothing to import");
}

static Syntax *parse_simple(Parser *parser)
{
    if (parser->token.kind == TOKEN_NAME && parser_peek(parser) == TOKEN_NAME) {
        if (next_is_word(parser, "default"))
            return parse_default(parser);
        refuse_python_statement(parser);
    }
    Syntax *first = parse_expressions(parser);
    if (parser->token.kind == TOKEN_ASSIGN && first->kind == SYNTAX_CALL && !first->left)
        return parse_short_definition(parser, first);
    if (parser->token.kind == TOKEN_ASSIGN || parser->token.kind == TOKEN_AUGMENTED)
        return parse_assignment(parser, first);
    return first;
}

static Syntax *parse_delete(Parser *parser)
{
    ListBuilder names = {keyword_node(parser, SYNTAX_DELETE)};
    do {
        Syntax *name = parser_node(parser, SYNTAX_NAME);
        name->name = parser_expect_name(parser);
        list_append(&names, name);
    } while (parser_accept(parser, TOKEN_COMMA));
    return names.owner;
}

static Syntax *parse_jump(Parser *parser, SyntaxKind kind)
{
    Syntax *jump = keyword_node(parser, kind);
    if (kind != SYNTAX_RETURN && !parser->loops)
        parser_fail_at(parser, jump, "this is not inside a loop");
    if (kind == SYNTAX_RETURN && !parser->in_function)
        parser_fail_at(parser, jump, "this is not inside a function; exit() ends a program");
    if (kind == SYNTAX_RETURN)
        jump->right = ends_statement(parser->token.kind) ? parser_node(parser, SYNTAX_NONE)
                                                         : parse_expressions(parser);
    return parser_finish(parser, jump);
}

static Syntax *parse_assert(Parser *parser)
{
    Syntax *assertion = keyword_node(parser, SYNTAX_ASSERT);
    assertion->left = parse_expression(parser);
    if (!parser_failed(parser) && assertion->left->kind == SYNTAX_TUPLE && assertion->left->count)
        parser_fail_at(parser, assertion->left,
                       "a tuple is always true: write assert condition, \"why\"");
    assertion->right = parser_accept(parser, TOKEN_COMMA) ? parse_expression(parser)
                                                          : parser_node(parser, SYNTAX_NONE);
    return assertion;
}

static Syntax *parse_import(Parser *parser)
{
    Syntax *import = keyword_node(parser, SYNTAX_IMPORT);
    if (parser->in_function)
        parser_fail_at(parser, import, "an import belongs outside functions");
    if (parser->token.kind != TOKEN_STRING)
        fail_at_next(parser, "import takes a file name in quotes, as in import \"lib.tc\"; the "
                             "functions of torch and numpy are built in, with no prefix");
    import->right = parse_strings(parser);
    return parser_finish(parser, import);
}

static Syntax *parse_statement(Parser *parser)
{
    switch (parser->token.kind) {
    case TOKEN_IF: return parse_if(parser);
    case TOKEN_WHILE: return parse_loop(parser, SYNTAX_WHILE);
    case TOKEN_FOR: return parse_loop(parser, SYNTAX_FOR);
    case TOKEN_DEF: return parse_def(parser);
    case TOKEN_DEL: return parse_delete(parser);
    case TOKEN_BREAK: return parse_jump(parser, SYNTAX_BREAK);
    case TOKEN_CONTINUE: return parse_jump(parser, SYNTAX_CONTINUE);
    case TOKEN_RETURN: return parse_jump(parser, SYNTAX_RETURN);
    case TOKEN_ASSERT: return parse_assert(parser);
    case TOKEN_IMPORT: return parse_import(parser);
    case TOKEN_PASS: return keyword_node(parser, SYNTAX_BLOCK);
    case TOKEN_ELIF:
    case TOKEN_ELSE:
        fail_at_next(parser, "this follows no if; at a prompt or on standard input, keep "
                             "'} else' on one line");
        return &parser->spare;
    default: return parse_simple(parser);
    }
}

Syntax *parse_program(Parsing *parsing)
{
    Parser parser;
    parser_start(&parser, parsing);
    Syntax *program = parser_node(&parser, SYNTAX_BLOCK);
    parse_statements(&parser, program);
    if (parser.token.kind != TOKEN_END)
        fail_at_next(&parser, "this } closes no block");
    return parser_failed(&parser) ? nullptr : program;
}

Syntax *parse_signature(Parsing *parsing)
{
    Parser parser;
    parser_start(&parser, parsing);
    Syntax *function = parse_header(&parser);
    return parser_failed(&parser) ? nullptr : function;
}
