"""Programs of many statements, for what the planner might get wrong: shared and lazy work, aliases,
updates in place, and gradients.

All variables of a program have one shape, and every step gives that shape back, so steps compose
freely. Outside gradients each step rounds once at most, so the results must agree to the bit.
"""

import math
import re

from draw import CHAINED, ELEMENTWISE, EXACT, Draw, Shape, Tolerance, listed
from kinds import KINDS, kind
from pools import COMPLEX, FLOATING

EXACT_DTYPES = (*FLOATING, *COMPLEX[1:], "int64", "int32", "int16", "uint8", "uint16")


class Writer:
    def __init__(self, d: Draw, smooth: bool) -> None:
        self.d, self.smooth = d, smooth
        d.dtype = d.pick("float64", "complex128") if smooth else d.choice(EXACT_DTYPES)
        d.flavour = "plain" if smooth or d.flag() else "whole"
        if d.budget < 7000:
            d.budget = 7000 if d.chance(0.05 if smooth else 0.5) else 60
        shape = tuple(max(n, 1) for n in d.shape(1, 4))
        self.shape: Shape = (math.isqrt(math.prod(shape)) + 1,) * 2 if d.chance(0.3) else shape
        self.is_real = "complex" not in d.dtype
        self.names = ["a", "b", "c"]
        for name in self.names:
            d.statements.append(f"{name} = {d.strided(f'{d.flavour}_{d.dtype}', self.shape)}")

    def axis(self) -> tuple[int, int, str]:
        """A dim, its size, and the start of a subscript that reaches it."""
        dim = self.d.randrange(len(self.shape))
        return dim, self.shape[dim], ":, " * dim

    def moved(self, x: str, y: str) -> str:
        d, shape, (dim, n, to) = self.d, self.shape, self.axis()
        cut, place = d.randint(0, n), d.randrange(n)
        widths, mode = (0, 0) * (len(shape) - dim - 1), d.word("constant", "replicate")
        equal = [other for other in range(len(shape)) if shape[other] == n]
        return d.pick(
            f"{x}.flip(({dim},))",
            f"{x}[{to}::-1]",
            f"{x}.roll({d.randint(-3, 3)}, {dim})",
            f"{x}.transpose({dim}, {d.choice(equal)})",
            f"{x}.T.reshape({shape})",
            f"{x}.reshape({shape[::-1]}).T",
            f"{x}.flatten()[::-1].reshape({shape})",
            f"{x}[{to}{place}:{place + 1}].expand({shape})",
            f"{x}[{to}arange({n}) * 7 % {n}]",
            f"cat(({x}[{to}{cut}:], {y}[{to}:{cut}]), {dim})",
            f"cat(({x}, {y}), {dim})[{to}{d.pick(f'{cut}:{cut + n}', '::2', '::-2')}]",
            f"stack(({x}, {y}), {d.randint(0, len(shape))}).reshape({(2, *shape)})[{cut % 2}]",
            f"[{x}, {y}][{cut % 2}]",
            f"pad({x}, {(*widths, 1, 2)}, {mode})[{to}{cut % 4}:{cut % 4 + n}]",
            f"pad({x}[{to}{cut}:], {(*widths, 0, cut)})",
            f"{x}.repeat_interleave(2, {dim})[{to}{cut}:{cut + n}]",
            f"{x}.tril({cut - 2})" if len(shape) > 1 else f"{x}.clone()",
            f"diff({x}, dim={dim}, prepend={y}[{to}:1])",
        )

    def exact_step(self, x: str, y: str) -> str:
        d, (dim, _, _) = self.d, self.axis()
        dims, dtype = d.dims(self.shape), d.dtype
        small = f"({y}.real > 0)"
        steps = [
            f"({x} + {y})",
            f"({x} - {y})",
            f"({x} * {small})",
            f"({x} / 4 + {y} * 0.5).to({dtype})",
            f"(2 * {x} + 1)",
            f"(-{x})",
            f"where({x}.real < {y}.real, {x}, {y})",
            f"({x} + ({small}.sum({dims}, True) % 5).to({dtype}))",
            f"({x} - {y}.real.amax({dims}, True))",
            f"({x} + ({small}.cumsum({dim}) % 3).to({dtype}))",
            f"({x} + ({y}.real.argmax({dim}, True) % 3).to({dtype}))",
            f"({x} + {y}[{', '.join(str(d.randrange(n)) for n in self.shape)}])",
            f"{x}.to({d.pick('float64', 'int64') if self.is_real else 'complex128'}).to({dtype})",
        ]
        if self.is_real:
            steps += [f"maximum({x}, {y})", f"({x} % 5 * ({y} % 3))", f"({x} // 2)", f"abs({x})"]
            steps += [f"({x}.sort(dim={dim}) + 0)", f"({x}.cummax({dim}) + 0)", f"clamp({x}, 1, 3)"]
        else:
            steps += [f"conj({x})", f"({x} * 1j)", f"complex({x}.imag, {y}.real)"]
        if self.shape[-1] < 100:
            steps.append(f"({x} @ eye({self.shape[-1]}, dtype={dtype}).roll(1, 0))")
        return d.choice(steps)

    def smooth_step(self, x: str, y: str) -> str:
        d, (dim, n, _) = self.d, self.axis()
        dims, bounded = d.dims(self.shape), f"({x} / (1 + abs2({x})))"
        function = d.pick(
            *[
                "sin",
                "cos",
                "tan",
                "tanh",
                "sinh",
                "exp",
                "expm1",
                "log1p",
                "asin",
                "atan",
                "asinh",
                "sigmoid",
            ]
        )
        steps = [
            f"({x} + {y})",
            f"({x} - 0.5 * {y})",
            f"({bounded} * {y})",
            f"({x} / (2 + abs2({y})))",
            f"{function}({bounded})",
            f"{function}({bounded})",
            f"({bounded} + 2) ** {d.pick(2, -1, 0.5, 1.5, f'cos({y}.real)')}",
            f"where({y}.real > 0.123, {x}, {y})",
            f"({x} - {y}.mean({dims}, True))",
            f"({x} + {y}.cumsum({dim}) / {n})",
            f"({x} * softmax({y}.real, {dim}))",
            f"({x} + logsumexp({y}.real, {dims}, True))",
            f"({x} / sqrt(1 + var({y}, {dims}, correction=0, keepdim=True)))",
            f"({x} + {y}.detach())",
            f"irfft(rfft({x}.real, dim={dim}) * 1j, {n}, {dim}) + {y}",
            f'fft({x}, dim={dim}, norm="ortho"){".imag" * self.is_real} + {y}',
        ]
        if not self.is_real:
            steps += [f"conj({x})", f"({x} * cis({y}.imag))", f"complex({x}.imag, {y}.real)"]
            steps += [f"polar(1 + abs2({bounded}), angle({bounded} + 2))", f"sgn({bounded} + 1j)"]
        if self.shape[-1] < 100 and len(self.shape) > 1:
            steps.append(f"({x} @ ({bounded}.mH @ {y}) / {math.prod(self.shape[-2:])})")
        return f"({d.choice(steps)})"

    def expression(self, depth: int = 2) -> str:
        d = self.d
        if depth == 0 or d.chance(0.15):
            return d.choice(self.names)
        x, y = self.expression(depth - 1), self.expression(d.randrange(depth))
        if d.chance(0.4):
            return self.moved(x, y)
        return self.smooth_step(x, y) if self.smooth else self.exact_step(x, y)

    def update(self) -> str:
        d, (_, n, to) = self.d, self.axis()
        x, y, value = d.choice(self.names), d.choice(self.names), self.expression(d.randint(0, 2))
        sign, shift = d.pick("=", "=", "+=", "-="), d.randint(1, max(n // 2, 1))
        index = d.subscript(self.shape, advanced=False)
        i, j = d.randrange(n), d.randrange(n)
        element = ", ".join(str(d.randrange(size)) for size in self.shape)
        mask, picks = f"{y}.real > 0.123", f"{to}arange({n})[::-2]"
        return d.pick(
            f"{x} {sign} {value}",
            f"{x} += {self.moved(x, y)}",
            f"{x} = {y}",
            f"{x}, {y} = {y}, {value}",
            f"{x}[{index}] {sign} {value}[{index}]",
            f"{x}[{index}] {sign} {d.randint(0, 3)}",
            f"{x}[...] {sign} {self.moved(x, y)}",
            f"{x}[{to}{shift}:] {sign} {d.pick(x, value)}[{to}:-{shift}]",
            f"{x}[{to}:-{shift}] {sign} {d.pick(x, value)}[{to}{shift}:]",
            f"{x}[{to}::-1] {sign} {x}",
            f"{x}[{to}{i}], {y}[{to}{j}] = {y}[{to}{j}], {x}[{to}{i}]",
            f"{x}[{to}{i}:{i + 1}][...] {sign} {value}[{to}{j}:{j + 1}]",
            f"{x}[{element}] {sign} {value}[{element}] + 1",
            f"{x}[{mask}] {sign} {d.pick('2', f'{value}[{mask}]')}",
            f"{x}[{picks}] {sign} {value}[{to}::2]",
            f"kept = {x}[{index}]; {x}[{index}] = 1; {y}[{index}] += kept",
            f"kept = ({x}, {value}); {x}[{to}{i}] = 3; {y} = {y} - kept[{j % 2}]",
            f"{x} *= 2" if self.is_real else f"{x}.{d.pick('real', 'imag')} {sign} {value}.imag",
        )

    def statement(self, updates: float) -> str:
        d = self.d
        if d.chance(0.12):
            body = "; ".join(self.statement(updates) for _ in range(d.randint(1, 2)))
            return (
                f"for i in range({d.pick(1, 2, 3, 3 if self.smooth else 9)}) {{ {body} }}"
                if "{" not in body
                else body
            )
        return (
            self.update() if d.chance(updates) else f"{d.choice(self.names)} = {self.expression()}"
        )

    def block(self, updates: float) -> str:
        return "; ".join(self.statement(updates) for _ in range(self.d.randint(1, 4)))


@kind("chains updates", EXACT, 30)
def statements(d: Draw, name: str) -> str:
    writer = Writer(d, smooth=False)
    updates = 0.9 if name == "updates" else 0.2
    if d.flag():
        d.statements.append(writer.block(updates))
    if d.flag():
        # In a function nothing need be computed until the end, and the arguments must survive.
        d.statements.append(
            f"def f(a, b, c) {{ {writer.block(updates)}; return a, b, {writer.expression()} }}"
        )
        arguments = ", ".join(writer.expression(d.randint(0, 1)) for _ in range(3))
        d.statements.append(
            f"{d.pick('a, b, c', 'c, unused, a', 'unused, b, unused')} = f({arguments})"
        )
    else:
        d.statements.append(writer.block(updates))
    return f"(a, b, c, {writer.expression(d.pick(3, 3, 3, 7))})"


@kind("grad", CHAINED, 16)
@kind("grad_and_value vjp jacrev hessian detach", CHAINED, 2)
def gradients(d: Draw, name: str) -> str:
    writer = Writer(d, smooth=True)
    d.statements.append(f"def f(a, b, c) {{ {writer.block(0.4)}; return {writer.expression()} }}")
    d.statements.append("def loss(a, b, c) { return sum(cos(f(a, b, c).real) + f(c, a, b).imag) }")
    argnums = tuple(d.sample(range(3), d.randint(1, 3)))
    if name in ("jacrev", "hessian") and writer.is_real and math.prod(writer.shape) <= 30:
        return f"{name}({'f' if name == 'jacrev' else 'loss'}, {argnums[0]})(a, b, c)"
    match name:
        case "grad_and_value":
            return f"grad_and_value(loss, {argnums[0]})(a, b, c)"
        case "vjp":
            d.statements.append("value, pull = vjp(f, a, b, c); pulled = pull(b)")
            return listed(["value", *(f"pulled[{place}]" for place in range(3))])
        case "hessian":
            return "grad(lambda a: sum(abs2(grad(loss)(a, b, c) + a)))(a)"
    return f"grad(loss, argnums={argnums})(a, b, c)"


@kind("assignment", ELEMENTWISE, 8)
def assignment(d: Draw, name: str) -> str:
    d.flavour, shape = "whole", d.shape()
    x, index = d.bind(d.tensor(shape)), d.subscript(shape)
    value = d.pick(d.bare(), d.tensor(()), *[f"{d.tensor(shape, d.other_dtype())}[{index}]"] * 2)
    d.statements.append(f"kept = {x}" if d.flag() else "kept = 0.5")
    d.statements.append(f"{x}[{index}] {d.pick('=', '=', '+=', '*=')} {value}")
    return f"({x}, tensor(kept))"


def scalar(d: Draw, depth: int, leaves: list[str]) -> str:
    if depth == 0:
        return d.choice(leaves)
    x, y = scalar(d, depth - 1, leaves), scalar(d, d.randrange(depth), leaves)
    divisor = d.pick("3", "-7", "2", f"({y} % 5 + 1)")
    sums = [f"({x} + {y})", f"({x} - {y})", f"({x} * {y})", f"(-{x})"]
    return d.pick(
        *sums,
        *sums,
        f"({x} {d.pick('%', '//', '/')} {divisor})",
        f"(({x} {d.pick('<', '>=', '==')} {y}) * 2)",
    )


@kind("elements", Tolerance(1, 4, True), 12)
def elements(d: Draw, name: str) -> str:
    """Loops over single elements and bare numbers, which take paths of their own."""
    n, d.flavour = d.randint(1, 4), "whole"
    # The reference computes uint64 as int64, which orders differently once a difference wraps.
    first, second = (dtype.replace("uint64", "uint32") for dtype in (d.dtype, d.other_dtype()))
    d.statements.append(f"x = {d.tensor((n,), first)}; y = {d.tensor((2, n), second)}; kept = x")
    leaves = [
        "i",
        "2",
        "3",
        d.pick("1", "-2", "0.5"),
        *["x[i]", "x[i - 1]", "y[1, i]", "y[0][-1]"] * d.pick(0, 1, 1),
    ]
    steps = [
        f"x[{d.pick('i', '-1 - i')}] {d.pick('=', '+=', '*=')} {scalar(d, n % 3, leaves)}",
        f"s = s + {scalar(d, 2, leaves)}",
        f"if {scalar(d, 1, leaves)} != 0 {{ y[0, i] = y[1, i] }}",
    ]
    d.statements.append(f"s = 0; for i in range({n}) {{ {'; '.join(d.sample(steps, 3))} }}")
    return "(x, y, kept, tensor(s))"


DIFFERENTIABLE = """abs abs2 angle sgn sign relu sqrt square reciprocal frac sinc gelu add sub mul
    div pow remainder fmod maximum minimum copysign hypot atan2 polar complex logaddexp lerp clamp
    where nan_to_num sum mean prod var std amax amin max min logsumexp nansum cumsum cumprod
    cummax cummin softmax log_softmax sort diff trapezoid cov corrcoef cat stack pad roll tile
    unfold repeat_interleave gather scatter_add index_select indexing diag diagonal diag_embed
    tril trace masked_fill take_along_dim matmul einsum kron cross tensordot vdot inner norm
    vector_norm matrix_norm solve solve_triangular inv pinv det cholesky
    matrix_power matrix_exp fft ifft rfft irfft fft2 irfft2 rfftn irfftn stft"""


@kind("derivatives", CHAINED, 24)
def derivative(d: Draw, name: str) -> str:
    """The gradient of one call, also at ties, zeros and kinks, where differences say nothing."""
    d.dtype, d.budget = d.pick("float64", "float64", "complex128"), min(d.budget, 600)
    called = d.differentiated = d.choice(DIFFERENTIABLE.split())
    value = KINDS[called].write(d, called)
    cuts = [text for text in d.statements if re.match(r"\w+ = \w+_(b?float|complex)\d", text)]
    variable, _, start = d.choice(cuts or [f"x = {d.tensor(())}"]).partition(" = ")
    rest = [text for text in d.statements if not text.startswith(f"{variable} = ")]
    loss = "sum(y.real * cos(arange(numel(y), dtype=float64)).reshape(y.shape) + y.imag)"
    text = f"def f({variable}) {{ {'; '.join([*rest, f'y = {value}'])}; return {loss} }}"
    d.statements[:] = [tamed(part) for part in (*d.statements, text)]
    return f"grad(f)({variable})" if cuts else tamed(start)


def tamed(text: str) -> str:
    """In 64 bits, and without nan or norms by singular values, whose ties have no one gradient."""
    text = re.sub(r"extreme_|holed_", "whole_", re.sub(r"\b(inf|nan)\)", "2)", text))
    text = re.sub(r'ord=("nuc"|-?2)', "ord=1", text)
    return re.sub(r"complex\d+", "complex128", re.sub(r"b?float\d+", "float64", text))
