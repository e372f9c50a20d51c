/* What the three parts of the recursive-descent parser share.
 *
 * After an error the lexer gives nothing but TOKEN_END and every rule returns some node, so rules
 * run out by themselves and need no checks. */
#pragma once

#include "engine/lang/syntax.h"

typedef struct Parser {
    Parsing *parsing;
    Lexer lexer;
    Token token;           /* the next one */
    uint32_t previous_end; /* of the one before it */
    int depth;
    int open_blocks;
    int loops; /* around this point, in this function */
    bool in_function;
    Syntax spare; /* handed out when memory runs out */
} Parser;

/* Builds a node's list in order. */
typedef struct ListBuilder {
    Syntax *owner, *last;
} ListBuilder;

void list_append(ListBuilder *builder, Syntax *item);

void parser_start(Parser *parser, Parsing *parsing);
void parser_advance(Parser *parser);
bool parser_accept(Parser *parser, TokenKind kind);
void parser_expect(Parser *parser, TokenKind kind);
TokenKind parser_peek(const Parser *parser); /* at the token after the next */
Symbol *parser_expect_name(Parser *parser);

/* "expected WHAT, found ...", at the next token. */
[[gnu::cold]] void parser_fail_expecting(Parser *parser, const char *what);
[[gnu::cold]] void parser_fail_at(Parser *parser, const Syntax *syntax, const char *message);

/* Go round whatever may hold another of itself. */
void parser_enter(Parser *parser);

static inline void parser_leave(Parser *parser)
{
    parser->depth--;
}

static inline bool parser_failed(const Parser *parser)
{
    return parser->parsing->context->failed;
}

/* A node at the next token, which parser_finish() stretches to the last token read. */
Syntax *parser_node(Parser *parser, SyntaxKind kind);
Syntax *parser_finish(const Parser *parser, Syntax *syntax);

Syntax *parse_expression(Parser *parser);

/* One item, or a tuple of several without its parentheses. */
Syntax *parse_expressions(Parser *parser);
Syntax *parse_targets(Parser *parser); /* of a for, with its `in` */
void check_target(Parser *parser, const Syntax *target, bool may_unpack);

/* Reads parameters up to `closer` into the function's list. */
void parse_parameters(Parser *parser, Syntax *function, TokenKind closer);
void check_parameters(Parser *parser, const Syntax *function);

/* One or more adjacent strings. */
Syntax *parse_strings(Parser *parser);
