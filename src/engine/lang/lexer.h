/* Text to tokens, one at a time as the parser asks. A lexer is a few offsets into a source, so the
 * parser looks ahead by copying it, and reads the inside of an f-string with another. */
#pragma once

#include "engine/core/number.h"
#include "engine/lang/source_text.h"

typedef enum TokenKind {
    TOKEN_END, /* of the text, or after an error */
    TOKEN_NEWLINE,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_NAME,

    /* Punctuation. Each comes before any that it begins with, so the first match is the longest. */
    TOKEN_ELLIPSIS,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_POWER, /* the operators from here to TOKEN_BAR may be followed by "=" */
    TOKEN_DOUBLE_SLASH,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_PERCENT,
    TOKEN_AT,
    TOKEN_CARET,
    TOKEN_AMPERSAND,
    TOKEN_BAR,
    TOKEN_LESS,
    TOKEN_GREATER,
    TOKEN_TILDE,
    TOKEN_ASSIGN,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_SEMICOLON,
    TOKEN_DOT,
    TOKEN_OPEN_PARENTHESIS,
    TOKEN_CLOSE_PARENTHESIS,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,

    /* Keywords. */
    TOKEN_AND,
    TOKEN_ASSERT,
    TOKEN_BREAK,
    TOKEN_CONTINUE,
    TOKEN_DEF,
    TOKEN_DEL,
    TOKEN_ELIF,
    TOKEN_ELSE,
    TOKEN_FOR,
    TOKEN_IF,
    TOKEN_IMPORT,
    TOKEN_IN,
    TOKEN_IS,
    TOKEN_LAMBDA,
    TOKEN_NOT,
    TOKEN_OR,
    TOKEN_PASS,
    TOKEN_RETURN,
    TOKEN_WHILE,
    TOKEN_NONE,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_LOWER_TRUE,
    TOKEN_LOWER_FALSE,

    TOKEN_AUGMENTED, /* += and its kin */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t begin, end;
    union {
        Number number;
        TokenKind operation; /* of TOKEN_AUGMENTED */
        struct {
            uint32_t begin, end; /* of what the quotes hold, with its escapes as written */
            bool is_format, is_raw;
        } string;
    };
} Token;

typedef struct Lexer {
    Context *context;
    const SourceText *source;
    uint32_t offset, end;
    int brackets;    /* open ( and [, inside which a newline is a space */
    bool wants_more; /* the text ended where more lines could continue it */
} Lexer;

Token lexer_next(Lexer *lexer);

/* Fails at this stretch of the source. Returns false. */
[[gnu::cold]] bool lexer_fail(Lexer *lexer, uint32_t begin, uint32_t end, const char *format, ...)
    PRINTF_LIKE(4);

/* Of punctuation or a keyword. */
const char *token_spelling(TokenKind kind);
