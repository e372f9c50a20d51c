"""Runs the text of a tcalc program on PyTorch, so that both sides read the very same program.

No tensor is ever written to: an assignment to a part binds a new one, which is what "tensors are
values" promises.
"""

import ast
import re
from collections.abc import Callable

import torch
from differences import Value, assign_in_place, call, get_item, set_item
from pools import DTYPES

Scope = dict[str, Value]

CONSTANTS = {"inf": torch.inf, "nan": torch.nan, **{name: getattr(torch, name) for name in DTYPES}}
OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "remainder",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.LShift: "bitwise_left_shift",
    ast.RShift: "bitwise_right_shift",
    ast.USub: "neg",
    ast.Invert: "bitwise_not",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


def indented(text: str) -> str:
    """Python's spelling of a line of statements with braces."""
    lines: list[str] = []
    depth = 0
    for statement, mark in re.findall(r"\s*([^{};]*?)\s*([{};]|$)", text):
        lines.append(" " * depth + statement + ":" * (mark == "{"))
        depth += (mark == "{") - (mark == "}")
    return "\n".join(lines)


def run(text: str, scope: Scope) -> None:
    execute(ast.parse(indented(text)).body, scope)


def execute(statements: list[ast.stmt], scope: Scope) -> Value:
    for statement in statements:
        match statement:
            case ast.Assign([target], value):
                assign(target, evaluate(value, scope), scope)
            case ast.AugAssign(target, operator, value):
                old = evaluate(target, scope)
                new = call(OPERATORS[type(operator)], old, evaluate(value, scope))
                assign(target, assign_in_place(old, new), scope)
            case ast.For(target, items, body):
                for item in evaluate(items, scope):
                    assign(target, item, scope)
                    execute(body, scope)
            case ast.If(condition, body):
                execute(body if evaluate(condition, scope) else [], scope)
            case ast.FunctionDef(name, parameters, body):
                scope[name] = closure(parameters, body, scope)
            case ast.Return(ast.expr() as value):
                return evaluate(value, scope)
            case _:
                raise SyntaxError(ast.unparse(statement))
    return None


def closure(parameters: ast.arguments, body: list[ast.stmt], scope: Scope) -> Callable[..., Value]:
    names = [parameter.arg for parameter in parameters.args]
    return lambda *values: execute(body, scope | dict(zip(names, values, strict=True)))


def assign(target: ast.expr, value: Value, scope: Scope) -> None:
    match target:
        case ast.Name(name):
            scope[name] = value
        case ast.Tuple(targets):
            for part, item in zip(targets, value, strict=True):
                assign(part, item, scope)
        case ast.Subscript(whole, index):
            assign(whole, set_item(evaluate(whole, scope), evaluate(index, scope), value), scope)
        case ast.Attribute(whole, name):
            z = evaluate(whole, scope)
            parts = {"real": z.real, "imag": z.imag}
            parts[name] = set_item(parts[name], ..., value)
            assign(whole, call("complex", *parts.values()), scope)


def evaluate_call(node: ast.Call, scope: Scope) -> Value:
    arguments = [evaluate(argument, scope) for argument in node.args]
    keywords = {str(keyword.arg): evaluate(keyword.value, scope) for keyword in node.keywords}
    match node.func:
        case ast.Name(name) if name not in scope:
            return call(name, *arguments, **keywords)
        case ast.Attribute(receiver, name):
            arguments.insert(name == "where", evaluate(receiver, scope))
            return call(name, *arguments, **keywords)
    return evaluate(node.func, scope)(*arguments, **keywords)


def evaluate(node: ast.expr | None, scope: Scope) -> Value:
    match node:
        case None:
            return None
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return scope[name] if name in scope else CONSTANTS[name]
        case ast.Call():
            return evaluate_call(node, scope)
        case ast.Tuple(items):
            return tuple(evaluate(item, scope) for item in items)
        case ast.List(items):
            return call("stack", [evaluate(item, scope) for item in items])
        case ast.Slice(start, stop, step):
            return slice(evaluate(start, scope), evaluate(stop, scope), evaluate(step, scope))
        case ast.Subscript(whole, index):
            return get_item(evaluate(whole, scope), evaluate(index, scope))
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() | complex() as value)):
            return -value if isinstance(value, float) else 0 - value
        case ast.UnaryOp(operator, operand):
            return call(OPERATORS[type(operator)], evaluate(operand, scope))
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return call(OPERATORS[type(operator)], evaluate(left, scope), evaluate(right, scope))
        case ast.Attribute(whole, name):
            return call(name, evaluate(whole, scope))
        case ast.Lambda(parameters, body):
            return closure(parameters, [ast.Return(body)], scope)
    raise SyntaxError(ast.unparse(node))
