#include "engine/lang/lexer.h"

#include <stdarg.h>
#include <string.h>

#include "engine/core/memory.h"
#include "engine/core/number_text.h"

/* clang-format off */
static const char spellings[][9] = {
    [TOKEN_ELLIPSIS] = "...", "==", "!=", "<=", ">=", "**", "//", "<<", ">>", "+", "-", "*", "/",
    "%", "@", "^", "&", "|", "<", ">", "~", "=", ",", ":", ";", ".", "(", ")", "[", "]", "{", "}",
    [TOKEN_AND] = "and", "assert", "break", "continue", "def", "del", "elif", "else", "for", "if",
    "import", "in", "is", "lambda", "not", "or", "pass", "return", "while",
    [TOKEN_NONE] = "None", "True", "False", "true", "false",
};
/* clang-format on */

/* What word processors and web pages put in the place of ASCII. */
static const struct {
    uint32_t first, last;
    const char *what, *instead;
} lookalikes[] = {
    {0x2018, 0x201b, "a curly quote", "'"},       {0x201c, 0x201f, "a curly quote", "\""},
    {0x2212, 0x2212, "a Unicode minus", "-"},     {0x2010, 0x2015, "a dash", "-"},
    {0xd7, 0xd7, "a multiplication sign", "*"},   {0xb7, 0xb7, "a middle dot", "*"},
    {0xf7, 0xf7, "a division sign", "/"},         {0xb2, 0xb2, "a superscript", "^2"},
    {0xa0, 0xa0, "a no-break space", "a space"},  {0x2000, 0x200b, "a Unicode space", "a space"},
    {0x2264, 0x2264, "a Unicode operator", "<="}, {0x2265, 0x2265, "a Unicode operator", ">="},
    {0x2260, 0x2260, "a Unicode operator", "!="}, {0x2026, 0x2026, "an ellipsis", "..."},
};

const char *token_spelling(TokenKind kind)
{
    return spellings[kind];
}

bool lexer_fail(Lexer *lexer, uint32_t begin, uint32_t end, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lexer->context->place = (Place){lexer->source->number, begin, begin, end};
    return context_fail(lexer->context, "%s", message);
}

static char peek(const Lexer *lexer, uint32_t ahead)
{
    return lexer->offset + ahead < lexer->end ? lexer->source->text[lexer->offset + ahead] : '\0';
}

/* The character at the offset, and its size in bytes: 0 if it is not UTF-8. */
static int decode(const Lexer *lexer, uint32_t *character)
{
    uint8_t lead = peek(lexer, 0);
    int size = lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *character = size == 1 ? lead : lead & (0x7f >> size);
    for (int index = 1; index < size; index++) {
        if (!utf8_is_continuation(peek(lexer, index)))
            return 0;
        *character = *character << 6 | (peek(lexer, index) & 0x3f);
    }
    return size;
}

/* The size of the letter at the offset, or 0. Beyond ASCII these are the blocks that hold
 * alphabets, so that a wave function may be called ψ. */
static int letter_size(const Lexer *lexer)
{
    uint32_t c;
    int size = decode(lexer, &c);
    bool is_letter = c < 0x80 ? ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'
                              : c == 0xb5 || (c >= 0xc0 && c < 0x2000 && c != 0xd7 && c != 0xf7) ||
                                    (c >= 0x2100 && c < 0x2150) || (c >= 0x3040 && c < 0xd800) ||
                                    (c >= 0x1d400 && c < 0x1d800);
    return is_letter ? size : 0;
}

static TokenKind refuse_character(Lexer *lexer)
{
    uint32_t character, begin = lexer->offset;
    int size = decode(lexer, &character);
    const char *text = lexer->source->text + begin;
    for (int index = 0; size && index < COUNT_OF(lookalikes); index++)
        if (character >= lookalikes[index].first && character <= lookalikes[index].last)
            lexer_fail(lexer, begin, begin + size, "%.*s is %s (U+%04X): type %s instead", size,
                       text, lookalikes[index].what, character, lookalikes[index].instead);
    if (!size || character < ' ' || character == 0x7f)
        lexer_fail(lexer, begin, begin + 1, "unexpected byte 0x%02x: a program is UTF-8 text",
                   (uint8_t)*text);
    lexer_fail(lexer, begin, begin + size, "unexpected character '%.*s'%s", size, text,
               character == '!' ? ": write not x, ~mask or factorial(n)" : "");
    return TOKEN_END;
}

static int digit_value(char c)
{
    if (is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

/* Reads digits, with single underscores between them. False if they need more than 128 bits, when
 * the number is a rough float. */
static bool scan_digits(Lexer *lexer, int base, Number *number)
{
    __int128 integer = 0;
    double real = 0;
    bool fits = true;
    for (int digit; (digit = digit_value(peek(lexer, 0))) < base;) {
        fits = fits && !ckd_mul(&integer, integer, base) && !ckd_add(&integer, integer, digit);
        real = real * base + digit;
        lexer->offset += peek(lexer, 1) == '_' && digit_value(peek(lexer, 2)) < base ? 2 : 1;
    }
    *number = fits ? number_integer(integer) : number_float(real);
    return fits;
}

static double read_float(Lexer *lexer, uint32_t begin)
{
    const char *text = lexer->source->text + begin;
    size_t length = lexer->offset - begin, kept = 0;
    double real = 0;
    char *digits = pool_take(lexer->context, length);
    if (!digits)
        return 0;
    for (size_t index = 0; index < length; index++)
        if (text[index] != '_')
            digits[kept++] = text[index];
    number_scan_float(digits, digits + kept, &real);
    pool_give(digits, length);
    return real;
}

static Number scan_decimal(Lexer *lexer)
{
    uint32_t begin = lexer->offset;
    Number number, part;
    bool is_integer = scan_digits(lexer, 10, &number);
    if (peek(lexer, 0) == '.') {
        is_integer = false;
        lexer->offset++;
        scan_digits(lexer, 10, &part);
    }
    int sign = peek(lexer, 1) == '+' || peek(lexer, 1) == '-';
    if ((peek(lexer, 0) | 0x20) == 'e' && is_digit(peek(lexer, 1 + sign))) {
        is_integer = false;
        lexer->offset += 1 + sign;
        scan_digits(lexer, 10, &part);
    }
    if (!is_integer)
        number = number_float(read_float(lexer, begin));
    if ((peek(lexer, 0) | 0x20) != 'j' && peek(lexer, 0) != 'i')
        return number;
    lexer->offset++;
    return number_complex(0, number_real(number));
}

static void skip_word(Lexer *lexer)
{
    for (int size; (size = is_digit(peek(lexer, 0)) ? 1 : letter_size(lexer));)
        lexer->offset += size;
}

static TokenKind scan_number(Lexer *lexer, Token *token)
{
    char mark = peek(lexer, 0) == '0' ? peek(lexer, 1) | 0x20 : '\0';
    int base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
    if (base != 10 && digit_value(peek(lexer, 2)) < base) {
        lexer->offset += 2;
        scan_digits(lexer, base, &token->number);
    } else {
        token->number = scan_decimal(lexer);
    }
    uint32_t end = lexer->offset;
    skip_word(lexer);
    if (lexer->offset > end)
        lexer_fail(lexer, token->begin, lexer->offset, "this is not a number%s",
                   base == 10 ? "; a product needs its *, as in 2 * x" : "");
    return TOKEN_NUMBER;
}

static TokenKind scan_string(Lexer *lexer, Token *token)
{
    char quote = peek(lexer, 0);
    uint32_t width = peek(lexer, 1) == quote && peek(lexer, 2) == quote ? 3 : 1;
    token->string.begin = lexer->offset += width;
    while (peek(lexer, 0) != quote || peek(lexer, width / 2) != quote ||
           peek(lexer, width - 1) != quote) {
        if (lexer->offset >= lexer->end || (peek(lexer, 0) == '\n' && width == 1)) {
            lexer->wants_more = width == 3;
            lexer_fail(lexer, token->begin, lexer->offset, "this string has no closing %c", quote);
            return TOKEN_END;
        }
        lexer->offset += peek(lexer, 0) == '\\' && peek(lexer, 1) ? 2 : 1;
    }
    token->string.end = lexer->offset;
    lexer->offset += width;
    return TOKEN_STRING;
}

static TokenKind scan_word(Lexer *lexer, Token *token)
{
    skip_word(lexer);
    const char *word = lexer->source->text + token->begin;
    size_t length = lexer->offset - token->begin;
    if ((peek(lexer, 0) == '"' || peek(lexer, 0) == '\'') && length <= 2 &&
        strspn(word, "fr") == length) {
        token->string.is_format = memchr(word, 'f', length);
        token->string.is_raw = memchr(word, 'r', length);
        return scan_string(lexer, token);
    }
    for (TokenKind kind = TOKEN_AND; length < sizeof *spellings && kind < TOKEN_AUGMENTED; kind++)
        if (spellings[kind][0] == *word && !spellings[kind][length] &&
            memcmp(spellings[kind], word, length) == 0)
            return kind;
    return TOKEN_NAME;
}

static TokenKind scan_punctuation(Lexer *lexer, Token *token)
{
    for (TokenKind kind = TOKEN_ELLIPSIS; kind < TOKEN_AND; kind++) {
        uint32_t length = 0;
        while (spellings[kind][length] && spellings[kind][length] == peek(lexer, length))
            length++;
        if (spellings[kind][length])
            continue;
        lexer->offset += length;
        lexer->brackets += kind == TOKEN_OPEN_PARENTHESIS || kind == TOKEN_OPEN_BRACKET;
        lexer->brackets -= kind == TOKEN_CLOSE_PARENTHESIS || kind == TOKEN_CLOSE_BRACKET;
        if (kind < TOKEN_POWER || kind > TOKEN_BAR || peek(lexer, 0) != '=')
            return kind;
        lexer->offset++;
        token->operation = kind;
        return TOKEN_AUGMENTED;
    }
    return refuse_character(lexer);
}

/* Skips spaces, comments, and the ends of lines that continue. */
static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        char c = peek(lexer, 0);
        int after = 1 + (peek(lexer, 1) == '\r');
        if (c == '#') {
            while (lexer->offset < lexer->end && peek(lexer, 0) != '\n')
                lexer->offset++;
        } else if (c == '\\' && (peek(lexer, after) == '\n' || lexer->offset + 1 == lexer->end)) {
            lexer->offset += peek(lexer, after) ? after + 1 : 1;
            if (lexer->offset == lexer->end) {
                lexer->wants_more = true;
                lexer_fail(lexer, lexer->offset, lexer->offset, "expected a line after the \\");
            }
        } else if (c == ' ' || c == '\t' || c == '\r' || c == '\f' ||
                   (c == '\n' && lexer->brackets > 0)) {
            lexer->offset++;
        } else {
            return;
        }
    }
}

static TokenKind scan(Lexer *lexer, Token *token)
{
    char c = peek(lexer, 0);
    if (lexer->offset >= lexer->end)
        return TOKEN_END;
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1))))
        return scan_number(lexer, token);
    if (c == '"' || c == '\'')
        return scan_string(lexer, token);
    if (letter_size(lexer))
        return scan_word(lexer, token);
    if (c != '\n')
        return scan_punctuation(lexer, token);
    lexer->offset++;
    return TOKEN_NEWLINE;
}

Token lexer_next(Lexer *lexer)
{
    skip_blanks(lexer);
    Token token = {.begin = lexer->offset};
    if (!lexer->context->failed)
        token.kind = scan(lexer, &token);
    if (lexer->context->failed)
        token.kind = TOKEN_END;
    token.end = lexer->offset;
    return token;
}
