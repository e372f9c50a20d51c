/* Which dtype operands meet in, and getting them there. For the constructors in this folder. */
#pragma once

#include "engine/graph/node.h"

/* An operand cast to `dtype`, noting for explain() why it yields to `other`, which may be null. */
Node *promotion_cast(Graph *graph, Node *x, Dtype dtype, const Node *other);
