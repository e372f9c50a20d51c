/* The syntax tree. Expressions and statements share one kind of node, which has two children and a
 * list; each kind below says what it keeps in them.
 *
 * A tree is at most MAX_NESTING deep, except through `left`: a + b + c and x.f().g() lean that way
 * however long they are, so whatever walks a tree must follow those links with a loop. */
#pragma once

#include "engine/lang/lexer.h"
#include "engine/lang/symbol.h"

enum { MAX_NESTING = 1000 };

typedef enum SyntaxKind {
    /* These apply to `left`, which is evaluated first. */
    SYNTAX_BINARY,     /* left operation right */
    SYNTAX_LOGICAL,    /* left and right, left or right */
    SYNTAX_COMPARISON, /* left, then a list of SYNTAX_RELATION */
    SYNTAX_CALL,       /* left(list); `left` is null for name(list) */
    SYNTAX_METHOD,     /* left.name(list) */
    SYNTAX_PROPERTY,   /* left.name */
    SYNTAX_SUBSCRIPT,  /* left[list] */

    SYNTAX_NUMBER,
    SYNTAX_STRING,
    SYNTAX_NONE,
    SYNTAX_NAME,
    SYNTAX_UNARY,       /* operation right */
    SYNTAX_CONDITIONAL, /* list[0] if right else list[1] */
    SYNTAX_LIST,        /* [list], or a comprehension with its SYNTAX_FOR in `right` */
    SYNTAX_TUPLE,       /* (list) */
    SYNTAX_FORMAT,      /* an f-string: a list of SYNTAX_STRING and SYNTAX_FIELD */
    SYNTAX_FUNCTION,    /* name, a list of parameters, and in `right` a block or an expression */

    /* Parts of the above. */
    SYNTAX_RELATION, /* operation right; `negated` for "is not" and "not in" */
    SYNTAX_FIELD,    /* {left:right}; `right` may be null */
    SYNTAX_SLICE,    /* a list of three, with SYNTAX_NONE for those left out */
    SYNTAX_ELLIPSIS,
    SYNTAX_KEYWORD, /* name=right */
    SYNTAX_SPREAD,  /* *right or **right, by `operation`; a lone * has no `right` */

    /* Statements. An expression may be one too. */
    SYNTAX_BLOCK,     /* {list} */
    SYNTAX_ASSIGN,    /* list[0] = list[1] = ... = right */
    SYNTAX_AUGMENTED, /* left operation= right */
    SYNTAX_DEFAULT,   /* default left = right */
    SYNTAX_DELETE,    /* del list */
    SYNTAX_IF,        /* a list of SYNTAX_BRANCH */
    SYNTAX_BRANCH,    /* if left {right}; `left` is null for else */
    SYNTAX_WHILE,     /* while left {right} */
    SYNTAX_FOR,       /* for list[0] in left {right} */
    SYNTAX_COLLECT,   /* adds `right` to the list that a comprehension makes */
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_RETURN, /* return right */
    SYNTAX_ASSERT, /* assert left, right */
    SYNTAX_IMPORT, /* import right */
} SyntaxKind;

typedef struct Syntax Syntax;

struct Syntax {
    SyntaxKind kind : 8;
    TokenKind operation : 8;
    bool negated;
    bool has_spread; /* its list holds a SYNTAX_SPREAD */
    int count;       /* of its list */
    Place place;
    Syntax *next; /* in a list */
    union {
        Number number;
        struct {
            const char *text;
            size_t length;
        };
        struct {
            Syntax *left, *right, *list;
            Symbol *name;
        };
    };
};

static inline bool syntax_applies_to_left(const Syntax *syntax)
{
    return syntax->kind <= SYNTAX_SUBSCRIPT && syntax->left;
}

/* The parser allocates from `arena` and gives null on failure. */
typedef struct Parsing {
    Context *context;
    SymbolTable *symbols;
    Arena *arena;
    const SourceText *source;
    bool unfinished; /* it failed where more lines could complete the text */
} Parsing;

/* The whole source as a SYNTAX_BLOCK. */
Syntax *parse_program(Parsing *parsing);

/* "name(parameters)" as a SYNTAX_FUNCTION with no body. */
Syntax *parse_signature(Parsing *parsing);
