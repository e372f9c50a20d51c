#include "engine/lang/parser.h"

#include <string.h>

/* How much of a token a message quotes. */
enum { QUOTED_LENGTH = 40 };

void list_append(ListBuilder *builder, Syntax *item)
{
    *(builder->last ? &builder->last->next : &builder->owner->list) = item;
    builder->last = item;
    builder->owner->count++;
    builder->owner->has_spread |= item->kind == SYNTAX_SPREAD;
}

void parser_start(Parser *parser, Parsing *parsing)
{
    const SourceText *source = parsing->source;
    *parser = (Parser){parsing, {parsing->context, source, 0, source->length}};
    parser_advance(parser);
}

void parser_advance(Parser *parser)
{
    if (parser->token.kind != TOKEN_NEWLINE)
        parser->previous_end = parser->token.end;
    parser->token = lexer_next(&parser->lexer);
    parser->parsing->unfinished |= parser->lexer.wants_more;
}

bool parser_accept(Parser *parser, TokenKind kind)
{
    if (parser->token.kind != kind)
        return false;
    parser_advance(parser);
    return true;
}

TokenKind parser_peek(const Parser *parser)
{
    Lexer ahead = parser->lexer;
    TokenKind kind = lexer_next(&ahead).kind;
    parser->parsing->unfinished |= ahead.wants_more;
    return kind;
}

void parser_fail_expecting(Parser *parser, const char *what)
{
    Token token = parser->token;
    Lexer *lexer = &parser->lexer;
    if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE) {
        if (token.kind == TOKEN_END && !parser_failed(parser))
            parser->parsing->unfinished = lexer->end == lexer->source->length &&
                                          (lexer->brackets > 0 || parser->open_blocks > 0);
        lexer_fail(lexer, parser->previous_end, parser->previous_end,
                   "expected %s, found the end of the %s", what,
                   token.kind == TOKEN_NEWLINE          ? "line"
                   : lexer->end < lexer->source->length ? "field"
                                                        : "program");
    } else {
        uint32_t length = token.end - token.begin;
        lexer_fail(lexer, token.begin, token.end, "expected %s, found '%.*s'", what,
                   length < QUOTED_LENGTH ? (int)length : QUOTED_LENGTH,
                   lexer->source->text + token.begin);
    }
    parser->token.kind = TOKEN_END;
}

void parser_fail_at(Parser *parser, const Syntax *syntax, const char *message)
{
    parser->parsing->context->place = syntax->place;
    context_fail(parser->parsing->context, "%s", message);
    parser->token.kind = TOKEN_END;
}

void parser_expect(Parser *parser, TokenKind kind)
{
    if (parser_accept(parser, kind))
        return;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", token_spelling(kind));
    parser_fail_expecting(parser, quoted);
}

Symbol *parser_expect_name(Parser *parser)
{
    if (parser->token.kind != TOKEN_NAME) {
        parser_fail_expecting(parser, "a name");
        return nullptr;
    }
    const Parsing *parsing = parser->parsing;
    Symbol *name = symbol_intern(parsing->context, parsing->symbols,
                                 parsing->source->text + parser->token.begin,
                                 parser->token.end - parser->token.begin);
    parser_advance(parser);
    return name;
}

void parser_enter(Parser *parser)
{
    if (++parser->depth <= MAX_NESTING)
        return;
    lexer_fail(&parser->lexer, parser->token.begin, parser->token.end,
               "too deeply nested: the limit is %d levels of nesting", MAX_NESTING);
    parser->token.kind = TOKEN_END;
}

Syntax *parser_node(Parser *parser, SyntaxKind kind)
{
    const Parsing *parsing = parser->parsing;
    Syntax *syntax = arena_take(parsing->context, parsing->arena, sizeof *syntax);
    if (!syntax) {
        syntax = memset(&parser->spare, 0, sizeof *syntax);
        parser->token.kind = TOKEN_END;
    }
    const Token *token = &parser->token;
    syntax->kind = kind;
    syntax->place = (Place){parsing->source->number, token->begin, token->begin, token->end};
    return syntax;
}

Syntax *parser_finish(const Parser *parser, Syntax *syntax)
{
    syntax->place.end = parser->previous_end;
    return syntax;
}
