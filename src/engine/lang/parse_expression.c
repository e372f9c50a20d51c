/* Expressions, by precedence climbing, and lists of parameters. */
#include "engine/lang/parser.h"

typedef enum Precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
} Precedence;

static Precedence precedence_of(TokenKind kind)
{
    switch (kind) {
    case TOKEN_OR: return PRECEDENCE_OR;
    case TOKEN_AND: return PRECEDENCE_AND;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
    case TOKEN_LESS:
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER:
    case TOKEN_GREATER_EQUAL:
    case TOKEN_IS:
    case TOKEN_IN:
    case TOKEN_NOT: return PRECEDENCE_COMPARISON;
    case TOKEN_BAR: return PRECEDENCE_BIT_OR;
    case TOKEN_AMPERSAND: return PRECEDENCE_BIT_AND;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return PRECEDENCE_SHIFT;
    case TOKEN_PLUS:
    case TOKEN_MINUS: return PRECEDENCE_SUM;
    case TOKEN_STAR:
    case TOKEN_SLASH:
    case TOKEN_DOUBLE_SLASH:
    case TOKEN_PERCENT:
    case TOKEN_AT: return PRECEDENCE_PRODUCT;
    case TOKEN_POWER:
    case TOKEN_CARET: return PRECEDENCE_POWER;
    default: return PRECEDENCE_NONE;
    }
}

static Syntax *parse_operators(Parser *parser, Precedence lowest);

/* A node for the operator or bracket that comes next and applies to `left`. */
static Syntax *applied_to(Parser *parser, SyntaxKind kind, Syntax *left, uint32_t begin)
{
    Syntax *syntax = parser_node(parser, kind);
    syntax->operation = parser->token.kind;
    syntax->left = left;
    syntax->place.begin = begin;
    return syntax;
}

/* The for and if clauses of a comprehension, as the statements that they stand for. */
static Syntax *parse_clauses(Parser *parser, Syntax *element)
{
    TokenKind kind = parser->token.kind;
    Syntax *clause = parser_node(parser, kind == TOKEN_FOR  ? SYNTAX_FOR
                                         : kind == TOKEN_IF ? SYNTAX_IF
                                                            : SYNTAX_COLLECT);
    if (clause->kind == SYNTAX_COLLECT) {
        clause->right = element;
        return clause;
    }
    parser_enter(parser);
    parser_advance(parser);
    clause->list = kind == TOKEN_FOR ? parse_targets(parser) : parser_node(parser, SYNTAX_BRANCH);
    Syntax *header = kind == TOKEN_FOR ? clause : clause->list;
    Syntax *subject = parse_operators(parser, PRECEDENCE_OR);
    Syntax *rest = parse_clauses(parser, element);
    if (!parser_failed(parser)) {
        header->left = subject;
        header->right = rest;
    }
    parser_leave(parser);
    return clause;
}

static void parse_comprehension(Parser *parser, Syntax *owner)
{
    if (owner->kind != SYNTAX_LIST || owner->count > 1 || owner->has_spread) {
        parser_fail_at(parser, parser_node(parser, SYNTAX_NONE),
                       "a comprehension goes in brackets of its own: [f(x) for x in items]");
        return;
    }
    Syntax *element = owner->list;
    owner->list = nullptr;
    owner->count = 0;
    owner->right = parse_clauses(parser, element);
    if (parser->token.kind != TOKEN_CLOSE_BRACKET)
        parser_fail_expecting(parser, "']'");
}

typedef Syntax *ItemParser(Parser *parser);

/* Items between commas, after the bracket that comes next and through `closer`. */
static Syntax *parse_items(Parser *parser, Syntax *owner, ItemParser *parse_item, TokenKind closer)
{
    ListBuilder items = {owner};
    parser_enter(parser);
    parser_advance(parser);
    while (parser->token.kind != closer && !parser_failed(parser)) {
        list_append(&items, parse_item(parser));
        if (parser->token.kind == TOKEN_FOR)
            parse_comprehension(parser, owner);
        if (parser->token.kind != closer && !parser_accept(parser, TOKEN_COMMA))
            parser_fail_expecting(parser,
                                  closer == TOKEN_CLOSE_BRACKET ? "',' or ']'" : "',' or ')'");
    }
    parser_advance(parser);
    parser_leave(parser);
    return parser_finish(parser, owner);
}

static Syntax *parse_element(Parser *parser)
{
    if (parser->token.kind != TOKEN_STAR)
        return parse_expression(parser);
    Syntax *spread = applied_to(parser, SYNTAX_SPREAD, nullptr, parser->token.begin);
    parser_advance(parser);
    spread->right = parse_expression(parser);
    return parser_finish(parser, spread);
}

static Syntax *parse_argument(Parser *parser)
{
    if (parser->token.kind != TOKEN_NAME || parser_peek(parser) != TOKEN_ASSIGN)
        return parse_element(parser);
    Syntax *keyword = parser_node(parser, SYNTAX_KEYWORD);
    keyword->name = parser_expect_name(parser);
    parser_advance(parser);
    keyword->right = parse_expression(parser);
    return keyword;
}

static Syntax *parse_arguments(Parser *parser, Syntax *call)
{
    return parse_items(parser, call, parse_argument, TOKEN_CLOSE_PARENTHESIS);
}

static Syntax *parse_bound(Parser *parser)
{
    TokenKind next = parser->token.kind;
    if (next == TOKEN_COLON || next == TOKEN_COMMA || next == TOKEN_CLOSE_BRACKET)
        return parser_node(parser, SYNTAX_NONE);
    return parse_expression(parser);
}

static Syntax *parse_index(Parser *parser)
{
    if (parser->token.kind == TOKEN_ELLIPSIS) {
        Syntax *ellipsis = parser_node(parser, SYNTAX_ELLIPSIS);
        parser_advance(parser);
        return ellipsis;
    }
    Syntax *start =
        parser->token.kind == TOKEN_COLON ? parse_bound(parser) : parse_expression(parser);
    if (parser->token.kind != TOKEN_COLON)
        return start;
    ListBuilder bounds = {parser_node(parser, SYNTAX_SLICE)};
    list_append(&bounds, start);
    for (int bound = 1; bound < 3; bound++)
        list_append(&bounds, parser_accept(parser, TOKEN_COLON) ? parse_bound(parser)
                                                                : parser_node(parser, SYNTAX_NONE));
    return bounds.owner;
}

static bool starts_expression(TokenKind kind)
{
    return (kind >= TOKEN_NUMBER && kind <= TOKEN_NAME) ||
           (kind >= TOKEN_NONE && kind <= TOKEN_LOWER_FALSE) || kind == TOKEN_PLUS ||
           kind == TOKEN_MINUS || kind == TOKEN_STAR || kind == TOKEN_TILDE || kind == TOKEN_NOT ||
           kind == TOKEN_LAMBDA || kind == TOKEN_OPEN_PARENTHESIS || kind == TOKEN_OPEN_BRACKET;
}

static Syntax *parse_bare_tuple(Parser *parser, ItemParser *parse_item)
{
    Syntax *first = parse_item(parser);
    if (parser->token.kind != TOKEN_COMMA) {
        if (first->kind == SYNTAX_SPREAD)
            parser_fail_at(parser, first, "a * spreads only into a call, a tuple or a list");
        return first;
    }
    ListBuilder items = {parser_node(parser, SYNTAX_TUPLE)};
    items.owner->place = first->place;
    items.owner->place.caret = first->place.begin;
    list_append(&items, first);
    while (parser_accept(parser, TOKEN_COMMA) && starts_expression(parser->token.kind))
        list_append(&items, parse_item(parser));
    return parser_finish(parser, items.owner);
}

static Syntax *parse_parentheses(Parser *parser)
{
    if (parser_peek(parser) == TOKEN_CLOSE_PARENTHESIS)
        return parse_items(parser, parser_node(parser, SYNTAX_TUPLE), parse_element,
                           TOKEN_CLOSE_PARENTHESIS);
    parser_enter(parser);
    parser_advance(parser);
    Syntax *inside = parse_bare_tuple(parser, parse_element);
    parser_expect(parser, TOKEN_CLOSE_PARENTHESIS);
    parser_leave(parser);
    return inside;
}

static Syntax *parse_literal(Parser *parser, SyntaxKind kind, const Number *number)
{
    Syntax *literal = parser_node(parser, kind);
    if (number)
        literal->number = *number;
    parser_advance(parser);
    return literal;
}

static Syntax *parse_name(Parser *parser)
{
    Syntax *name = parser_node(parser, SYNTAX_NAME);
    name->name = parser_expect_name(parser);
    if (parser->token.kind != TOKEN_OPEN_PARENTHESIS)
        return name;
    name->kind = SYNTAX_CALL;
    return parse_arguments(parser, name);
}

static Syntax *parse_atom(Parser *parser)
{
    static const Number truths[] = {{CATEGORY_BOOLEAN, .integer = 0},
                                    {CATEGORY_BOOLEAN, .integer = 1}};
    switch (parser->token.kind) {
    case TOKEN_NUMBER: return parse_literal(parser, SYNTAX_NUMBER, &parser->token.number);
    case TOKEN_TRUE:
    case TOKEN_LOWER_TRUE: return parse_literal(parser, SYNTAX_NUMBER, &truths[true]);
    case TOKEN_FALSE:
    case TOKEN_LOWER_FALSE: return parse_literal(parser, SYNTAX_NUMBER, &truths[false]);
    case TOKEN_NONE: return parse_literal(parser, SYNTAX_NONE, nullptr);
    case TOKEN_STRING: return parse_strings(parser);
    case TOKEN_NAME: return parse_name(parser);
    case TOKEN_OPEN_PARENTHESIS: return parse_parentheses(parser);
    case TOKEN_OPEN_BRACKET:
        return parse_items(parser, parser_node(parser, SYNTAX_LIST), parse_element,
                           TOKEN_CLOSE_BRACKET);
    default: parser_fail_expecting(parser, "an expression"); return &parser->spare;
    }
}

static Syntax *parse_member(Parser *parser, Syntax *left, uint32_t begin)
{
    parser_advance(parser);
    Syntax *member = applied_to(parser, SYNTAX_PROPERTY, left, begin);
    member->name = parser_expect_name(parser);
    if (parser->token.kind != TOKEN_OPEN_PARENTHESIS)
        return member;
    member->kind = SYNTAX_METHOD;
    return parse_arguments(parser, member);
}

static Syntax *parse_postfix(Parser *parser)
{
    uint32_t begin = parser->token.begin;
    Syntax *syntax = parse_atom(parser);
    for (;;) {
        if (parser->token.kind == TOKEN_DOT) {
            syntax = parse_member(parser, syntax, begin);
        } else if (parser->token.kind == TOKEN_OPEN_PARENTHESIS) {
            syntax = parse_arguments(parser, applied_to(parser, SYNTAX_CALL, syntax, begin));
        } else if (parser->token.kind == TOKEN_OPEN_BRACKET) {
            syntax = parse_items(parser, applied_to(parser, SYNTAX_SUBSCRIPT, syntax, begin),
                                 parse_index, TOKEN_CLOSE_BRACKET);
            if (!syntax->count)
                parser_fail_at(parser, syntax, "expected an index between the brackets");
        } else {
            return syntax;
        }
    }
}

/* A negative literal is a literal, whose real part stays +0 if it is imaginary. */
static void negate_literal(Number *number)
{
    if (number->category == CATEGORY_INTEGRAL)
        number->integer = -number->integer;
    else if (number->category == CATEGORY_FLOATING)
        number->real = -number->real;
    else
        number->imag = -number->imag;
}

static Syntax *parse_prefix(Parser *parser, Precedence lowest)
{
    TokenKind kind = parser->token.kind;
    bool is_not = kind == TOKEN_NOT && lowest <= PRECEDENCE_NOT;
    if (!is_not && kind != TOKEN_MINUS && kind != TOKEN_PLUS && kind != TOKEN_TILDE)
        return parse_postfix(parser);
    Syntax *unary = applied_to(parser, SYNTAX_UNARY, nullptr, parser->token.begin);
    parser_enter(parser);
    parser_advance(parser);
    Syntax *operand = parse_operators(parser, is_not ? PRECEDENCE_NOT : PRECEDENCE_UNARY);
    parser_leave(parser);
    if (kind == TOKEN_MINUS && operand->kind == SYNTAX_NUMBER &&
        operand->number.category != CATEGORY_BOOLEAN) {
        unary->kind = SYNTAX_NUMBER;
        unary->number = operand->number;
        negate_literal(&unary->number);
    } else {
        unary->right = operand;
    }
    return parser_finish(parser, unary);
}

static Syntax *parse_comparison(Parser *parser, Syntax *left, uint32_t begin)
{
    ListBuilder relations = {applied_to(parser, SYNTAX_COMPARISON, left, begin)};
    while (precedence_of(parser->token.kind) == PRECEDENCE_COMPARISON) {
        Syntax *relation = applied_to(parser, SYNTAX_RELATION, nullptr, begin);
        parser_advance(parser);
        if (relation->operation == TOKEN_NOT) {
            parser_expect(parser, TOKEN_IN);
            relation->operation = TOKEN_IN;
            relation->negated = true;
        } else if (relation->operation == TOKEN_IS) {
            relation->negated = parser_accept(parser, TOKEN_NOT);
        }
        begin = parser->token.begin;
        relation->right = parse_operators(parser, PRECEDENCE_BIT_OR);
        list_append(&relations, parser_finish(parser, relation));
    }
    return parser_finish(parser, relations.owner);
}

static Syntax *parse_binary(Parser *parser, Syntax *left, uint32_t begin)
{
    Precedence precedence = precedence_of(parser->token.kind);
    if (precedence == PRECEDENCE_COMPARISON)
        return parse_comparison(parser, left, begin);
    SyntaxKind kind = precedence <= PRECEDENCE_AND ? SYNTAX_LOGICAL : SYNTAX_BINARY;
    Syntax *binary = applied_to(parser, kind, left, begin);
    parser_advance(parser);
    if (parser->token.kind == binary->operation &&
        (binary->operation == TOKEN_AMPERSAND || binary->operation == TOKEN_BAR))
        parser_fail_at(parser, binary, "write 'and' for && and 'or' for ||");
    if (precedence == PRECEDENCE_POWER) {
        parser_enter(parser);
        binary->right = parse_operators(parser, PRECEDENCE_UNARY);
        parser_leave(parser);
    } else {
        binary->right = parse_operators(parser, precedence + 1);
    }
    return parser_finish(parser, binary);
}

/* An operand and all the operators after it that bind at least as tightly as `lowest`. */
static Syntax *parse_operators(Parser *parser, Precedence lowest)
{
    uint32_t begin = parser->token.begin;
    Syntax *syntax = parse_prefix(parser, lowest);
    while (precedence_of(parser->token.kind) >= lowest)
        syntax = parse_binary(parser, syntax, begin);
    return syntax;
}

static Syntax *parse_parameter(Parser *parser)
{
    TokenKind kind = parser->token.kind;
    if (kind == TOKEN_STAR || kind == TOKEN_POWER) {
        Syntax *spread = applied_to(parser, SYNTAX_SPREAD, nullptr, parser->token.begin);
        parser_advance(parser);
        if (kind == TOKEN_POWER || parser->token.kind == TOKEN_NAME) {
            spread->right = parser_node(parser, SYNTAX_NAME);
            spread->right->name = parser_expect_name(parser);
        }
        return parser_finish(parser, spread);
    }
    Syntax *parameter = parser_node(parser, SYNTAX_NAME);
    parameter->name = parser_expect_name(parser);
    if (parser_accept(parser, TOKEN_ASSIGN)) {
        parameter->kind = SYNTAX_KEYWORD;
        parameter->right = parse_expression(parser);
    }
    return parameter;
}

void check_parameters(Parser *parser, const Syntax *function)
{
    bool after_default = false, after_star = false;
    for (Syntax *item = function->list; !parser_failed(parser) && item; item = item->next) {
        const Syntax *name = item->kind == SYNTAX_SPREAD && item->right ? item->right : item;
        bool is_star = item->kind == SYNTAX_SPREAD && item->operation == TOKEN_STAR;
        if (name != item ? name->kind != SYNTAX_NAME
                         : !is_star && item->kind != SYNTAX_NAME && item->kind != SYNTAX_KEYWORD)
            parser_fail_at(parser, item, "a parameter must be a name");
        else if (item->kind == SYNTAX_NAME && after_default && !after_star)
            parser_fail_at(parser, item, "a parameter with no default follows one that has one");
        else if (is_star ? after_star : item->kind == SYNTAX_SPREAD && item->next)
            parser_fail_at(parser, item,
                           "a function takes one * parameter, and ** only at the end");
        after_default |= item->kind == SYNTAX_KEYWORD;
        after_star |= is_star;
    }
}

void parse_parameters(Parser *parser, Syntax *function, TokenKind closer)
{
    ListBuilder parameters = {function};
    while (parser->token.kind != closer && !parser_failed(parser)) {
        list_append(&parameters, parse_parameter(parser));
        if (!parser_accept(parser, TOKEN_COMMA))
            break;
    }
    parser_expect(parser, closer);
    check_parameters(parser, function);
}

static Syntax *parse_lambda(Parser *parser)
{
    Syntax *function = parser_node(parser, SYNTAX_FUNCTION);
    parser_enter(parser);
    parser_advance(parser);
    parse_parameters(parser, function, TOKEN_COLON);
    function->right = parse_expression(parser);
    parser_leave(parser);
    return parser_finish(parser, function);
}

Syntax *parse_expression(Parser *parser)
{
    if (parser->token.kind == TOKEN_LAMBDA)
        return parse_lambda(parser);
    uint32_t begin = parser->token.begin;
    Syntax *value = parse_operators(parser, PRECEDENCE_OR);
    if (parser->token.kind != TOKEN_IF)
        return value;
    ListBuilder choices = {applied_to(parser, SYNTAX_CONDITIONAL, nullptr, begin)};
    parser_enter(parser);
    parser_advance(parser);
    choices.owner->right = parse_operators(parser, PRECEDENCE_OR);
    parser_expect(parser, TOKEN_ELSE);
    list_append(&choices, value);
    list_append(&choices, parse_expression(parser));
    parser_leave(parser);
    return parser_finish(parser, choices.owner);
}

Syntax *parse_expressions(Parser *parser)
{
    return parse_bare_tuple(parser, parse_element);
}

Syntax *parse_targets(Parser *parser)
{
    Syntax *targets = parse_bare_tuple(parser, parse_postfix);
    check_target(parser, targets, true);
    parser_expect(parser, TOKEN_IN);
    return targets;
}
