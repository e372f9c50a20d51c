/* String literals: their escapes, and the fields of f-strings. */
#include <stdlib.h>
#include <string.h>

#include "engine/lang/parser.h"

/* The part of a literal that is still to be read. */
typedef struct Cursor {
    const char *text;
    uint32_t offset, end;
    bool is_format, is_raw;
} Cursor;

static char *encode_utf8(char *out, uint32_t character)
{
    int trailing = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)((trailing ? 0xff80 >> trailing : 0) | character >> 6 * trailing);
    while (trailing--)
        *out++ = (char)(0x80 | (character >> 6 * trailing & 0x3f));
    return out;
}

/* \xHH, \uHHHH or \UHHHHHHHH. */
static char *decode_code_point(Parser *parser, Cursor *cursor, char *out, uint32_t digits)
{
    char hex[9] = "";
    uint32_t begin = cursor->offset - 2;
    if (cursor->end - cursor->offset >= digits) {
        memcpy(hex, cursor->text + cursor->offset, digits);
        cursor->offset += digits;
    }
    unsigned long character = strtoul(hex, nullptr, 16);
    if (strspn(hex, "0123456789abcdefABCDEF") == digits && character > 0 && character <= 0x10ffff)
        return encode_utf8(out, character);
    lexer_fail(&parser->lexer, begin, cursor->offset,
               "this escape needs %u hexadecimal digits that name a character", digits);
    return out;
}

/* As in Python, a backslash that starts no escape stands for itself. */
static char *decode_escape(Parser *parser, Cursor *cursor, char *out)
{
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    char letter = cursor->offset < cursor->end ? cursor->text[cursor->offset] : '\0';
    const char *simple = letter ? strchr(letters, letter) : nullptr;
    uint32_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (!simple && !digits && letter != '\n') {
        *out++ = '\\';
        return out;
    }
    cursor->offset++;
    if (simple)
        *out++ = meanings[simple - letters];
    return digits ? decode_code_point(parser, cursor, out, digits) : out;
}

static bool at_brace(const Cursor *cursor, uint32_t offset)
{
    return cursor->is_format && (cursor->text[offset] == '{' || cursor->text[offset] == '}');
}

/* Text up to a brace that is not doubled. In a format spec no brace is. */
static Syntax *parse_text(Parser *parser, Cursor *cursor, bool in_spec)
{
    uint32_t stop = cursor->offset;
    while (stop < cursor->end &&
           (!at_brace(cursor, stop) || (!in_spec && cursor->text[stop + 1] == cursor->text[stop])))
        stop += at_brace(cursor, stop) ? 2 : 1;

    Syntax *string = parser_node(parser, SYNTAX_STRING);
    char *out =
        arena_take(parser->parsing->context, parser->parsing->arena, stop - cursor->offset + 1);
    string->text = out;
    while (out && cursor->offset < stop && !parser_failed(parser)) {
        char c = cursor->text[cursor->offset];
        cursor->offset += at_brace(cursor, cursor->offset) ? 2 : 1;
        if (c == '\\' && !cursor->is_raw)
            out = decode_escape(parser, cursor, out);
        else if (c != '\r')
            *out++ = c;
    }
    string->length = out - string->text;
    return string;
}

static void parse_parts(Parser *parser, Cursor *cursor, ListBuilder *parts, bool in_spec);

/* Reads the expression of a field with a lexer of its own, and stops at the token after it. */
static Syntax *parse_embedded(Parser *parser, Cursor *cursor)
{
    Lexer outer = parser->lexer;
    Token string = parser->token;
    parser->lexer = (Lexer){outer.context, outer.source, cursor->offset, cursor->end, 1};
    parser->token.end = cursor->offset;
    parser_advance(parser);
    Syntax *value = parse_expressions(parser);
    TokenKind next = parser->token.kind;
    if (next != TOKEN_CLOSE_BRACE && next != TOKEN_COLON && next != TOKEN_ASSIGN)
        parser_fail_expecting(parser, "'}'");
    cursor->offset = parser->token.begin;
    parser->lexer = outer;
    parser->token = string;
    return value;
}

/* {value}, {value:spec}, or {value=}, which shows its own text first. */
static void parse_field(Parser *parser, Cursor *cursor, ListBuilder *parts)
{
    uint32_t begin = cursor->offset++;
    Syntax *field = parser_node(parser, SYNTAX_FIELD);
    parser_enter(parser);
    field->left = parse_embedded(parser, cursor);
    if (cursor->text[cursor->offset] == '=') {
        cursor->offset += 1 + strspn(cursor->text + cursor->offset + 1, " ");
        Syntax *label = parser_node(parser, SYNTAX_STRING);
        label->text = cursor->text + begin + 1;
        label->length = cursor->offset - begin - 1;
        list_append(parts, label);
    }
    if (cursor->text[cursor->offset] == ':') {
        cursor->offset++;
        ListBuilder spec = {field->right = parser_node(parser, SYNTAX_FORMAT)};
        parse_parts(parser, cursor, &spec, true);
    }
    if (cursor->offset >= cursor->end || cursor->text[cursor->offset] != '}')
        lexer_fail(&parser->lexer, begin, cursor->offset, "this field has no closing }");
    field->place = (Place){field->place.source, begin, begin, ++cursor->offset};
    list_append(parts, field);
    parser_leave(parser);
}

static void parse_parts(Parser *parser, Cursor *cursor, ListBuilder *parts, bool in_spec)
{
    while (!parser_failed(parser)) {
        Syntax *text = parse_text(parser, cursor, in_spec);
        if (text->length)
            list_append(parts, text);
        if (parser_failed(parser) || cursor->offset >= cursor->end)
            return;
        if (cursor->text[cursor->offset] == '{')
            parse_field(parser, cursor, parts);
        else if (in_spec)
            return;
        else
            lexer_fail(&parser->lexer, cursor->offset, cursor->offset + 1,
                       "write }} for a } in an f-string");
    }
}

Syntax *parse_strings(Parser *parser)
{
    ListBuilder parts = {parser_node(parser, SYNTAX_FORMAT)};
    while (parser->token.kind == TOKEN_STRING) {
        const Token *token = &parser->token;
        Cursor cursor = {parser->lexer.source->text, token->string.begin, token->string.end,
                         token->string.is_format, token->string.is_raw};
        parse_parts(parser, &cursor, &parts, false);
        parser_advance(parser);
    }
    Syntax *whole = parts.owner;
    if (!parts.last || (whole->count == 1 && parts.last->kind == SYNTAX_STRING)) {
        whole->kind = SYNTAX_STRING;
        whole->length = parts.last ? parts.last->length : 0;
        whole->text = parts.last ? parts.last->text : "";
    }
    return parser_finish(parser, whole);
}
