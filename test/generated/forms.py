"""The shapes of code that programs are built from.

A form is Incan with holes in backticks, each `ROLE TYPE`. `$x` is a new name. A form is used only where all its holes
can be filled, with one meaning for each type variable.

    `T`            an expression whose type is T wherever it stands
    `to T`         one for a destination of type T, so `None` will do; `init T` starts a variable, `arg T` is passed
    `closure T`    one that may not change the variables around it; `caught T` may not leave or suspend the function
    `read T`       a place; `write T` can be changed in place, `set T` assigned, `lend T` passed as `mut`, and `view T`
                   changed through a loop or pattern. After `set T as $p`, $p is that place again and `$p` its value
    `copy $p`      `.clone()`, where a variable could not simply start as a copy of $p
    `body`, `loop` a block
    `then`         nothing: it declares variables for the rest of the block
    `returns T`    nothing: the function must return T. `looping` needs a loop, and `awaiting` an async body
    `type T`, `digit`, `index`, `key K`     T's spelling, 0 to 5, an index of every list, a key of every dict

After `;` come the variables that a hole can see, each `ACCESS $x: T`.

Programs end, and stay small, since each form that makes a value longer also bounds it. Lists are seldom empty.
"""

from __future__ import annotations

# The first form of each type needs only the types inside it.
EXPRESSIONS = {
    "int": """
        `digit`
        ((`int` + `int`) % 97)
        (`int` * `int` % 89)
        (`int` - `digit`)
        (`int` // (`int` % 7 + 1))
        note(`int`)
        len(`list[A]`)
        len(`read list[A]`)
        len(`str`)
        len(`dict[K, A]`)
        (sum(`list[int]`) % 97)
        push(`lend list[A]`, `arg A`)
        push(`lend list[A] as $p`, `$p`[0])
        `write R`.add(`int`)
        `write R`.add_total()
        `R`.total()
        `Bag`[`index`]
        `Bag`.newest
        PRIMES[`index`]
        `str`.encode()[0]
        feed(`lend R`, `arg R`)
        (`N`.wrapping_resize[int]() % 97)
        (int(`float`) % 97)
        `Generator[A]`.count()
    """,
    "bool": """
        (`int` < 3)
        (`int` < `int`)
        (`int` % 2 == 0)
        (`int` % 3 != 0)
        (`bool` and `bool`)
        (`bool` or `bool`)
        (not `bool`)
        (`list[A]` == `list[A]`)
        (`R` == `R`)
        (Some(`A`) != Some(`A`))
        (`K` <= `K`)
        (`A` in `list[A]`)
        (`K` in `dict[K, A]`)
        (`K` not in `set[K]`)
        `Option[A]`.is_some()
        `Result[A, str]`.is_ok()
        `Generator[A]`.any(($x) => `closure bool; let $x: A`)
    """,
    "str": """
        "s`digit`"
        "é`digit`"
        (`str` + `str`)[-5:]
        f"{`int`}{`str`}"[:6]
        str(`K`)
        `str`[`index`]
        `str`.upper()
    """,
    "float": """
        `digit`.5
        (`float` * 0.25 - `float`)
        (`int` / 4)
    """,
    "N": """
        `digit``type N`
        (`int` * 41).wrapping_resize[`type N`]()
        `N`.wrapping_mul(`N`)
        `N`.wrapping_sub(`N`)
        `N`.saturating_add(`N`)
        `N`.checked_add(`N`).unwrap_or(`N`)
        (`N` % 50 + `N` // 2)
        (`N` ^ (`N` >> `digit`))
    """,
    "list[A]": """
        [`A`, `A`]
        [`A`]
        (`list[A]` + `list[A]`)[-4:]
        [*`list[A]`, `A`][-3:]
        `list[A]`[::-1]
        list.repeat(`A`, 2)
        pushed(`arg list[A]`, `arg A`)
        [`A; let $x: B` for $x in `list[B]`]
        [`A; view $x: B` for $x in `view list[B]`]
        ([`A`] + [$x for $x in `list[A]` if `bool; let $x: A`])[:4]
        ([`A`] + `Generator[A]`.take(3).collect())
        list(`dict[K, A]`.values())
    """,
    "list[K]": """
        sorted(`list[K]`)
        list(`set[K]`)
    """,
    "dict[K, A]": """
        {`key K`: `A`}
        {`K`: `A`, `key K`: `A`}
        {**`dict[K, A]`, `K`: `A`}
        {$k: `A; let $k: K` for $k in `dict[K, B]`}
    """,
    "set[K]": """
        {`K`, `K`}
        set(`list[K]`)
    """,
    "(A, B)": "(`A`, `B`)",
    "Option[A]": """
        Some(`A`)
        `dict[K, A]`.get(`K`)
        `Generator[A]`.find(($x) => `closure bool; let $x: A`)
        pull(`lend Generator[A]`)
    """,
    "Result[A, str]": "`Result[B, str]`.map(($x) => `closure A; let $x: B`)",
    "Point": """
        Point(x=`int`)
        Point(y=`int`, x=`int`)
        (`Point` + `Point`)
    """,
    "Bag": """
        Bag(n=`int`, items=`list[int]`)
        Bag(items=`list[int]`, n=`int`)
    """,
    "Box[A]": "Box(held=`A`)",
    "Chain": """
        Chain.End
        Chain.Link(`list[int]`, `Chain`)
        Chain.Link(`list[int]`, Chain.Link(`list[int]`, `Chain`))
    """,
    "Generator[A]": """
        `list[A]`.iter()
        (`closure A; let $x: B` for $x in `closure list[B]` if `closure bool; let $x: B`)
        `Generator[B]`.map(($x) => `closure A; let $x: B`)
        `Generator[A]`.filter(($x) => `closure bool; let $x: A`)
        `Generator[A]`.take(`digit`)
        `Generator[A]`.skip(1)
        `Generator[A]`.take_while(($x) => `closure bool; let $x: A`)
        `Generator[B]`.flat_map(($x) => `closure list[A]; let $x: B`)
        (`closure A; let $x: B; let $y: C` for $x in `closure list[B]` for $y in `closure list[C]; let $x: B`)
        `Generator[A]`.chain(`Generator[A]`)
        `Generator[A]`.zip(`Generator[B]`).map(($x) => `closure A; let $x: (A, B)`)
    """,
}

# Forms that give a value of any type.
EXTRACTIONS = """
    tick(`arg A`)
    `list[A]`[`index`]
    first(`arg A`, `int`)
    first(other=`int`, value=`arg A`)
    last(`arg A`, *`list[A]`, `arg A`)
    `dict[K, A]`.get(`K`, `to A`)
    `Option[A]`.unwrap_or(`to A`)
    `Result[A, str]`.unwrap_or(`to A`)
    `Box[A]`.get()
    `(A, B)`.0
    `read Fn[B, A]`(`to B`)
    `Generator[A]`.fold(`A`, ($a, $x) => `closure A; let $a: A; let $x: A`)
    `returns Result[B, str]``Result[A, str]`?
    `returns Option[B]``Option[A]`?
    `awaiting`(await later(`arg A`))
    `awaiting`first(`arg A`, await push_later(`lend list[B]`, `arg B`))
"""

# Forms that may well fail, and are seldom used.
RISKS = """
    `list[A]`[`digit`]
    `read list[A]`[`int`]
    `write list[A]`.pop()
    `dict[K, A]`[`K`]
    `Option[A]`.unwrap()
    `Result[A, str]`.unwrap()
    first(`arg A`, `N` - `N`)
    first(`arg A`, (`N` + 90) * `N`)
    second(`int` // `int`, `arg A`)
"""

# Forms that change a place while the expression around them may be using it.
DISTURBANCES = """
    second(`write list[B]`.swap(0, -1), `arg A`)
    first(`arg A`, `write list[B]`.swap(0, -1))
    second(push(`lend list[B]`, `arg B`), `arg A`)
    second(push(`lend list[A] as $p`, `arg A`), $p.pop())
    second(`write list[A] as $p`.append(`arg A`), $p.pop())
    second(`write dict[K, B]`.insert(`K`, `to B`), `arg A`)
    first(`arg A`, `write Box[B]`.replace(`arg B`))
    first(`arg A`, `write R`.add(`int`))
    `write Box[A]`.replace(`arg A`)
    exchange(`lend list[A]`, `lend list[A]`)
"""

# Forms that take their type from their destination.
CONVERSIONS = {
    "Option[A]": "None\n`A`",
    "Result[A, str]": "Ok(`A`)\nOk(`A`)\nErr(`str`)",
    "Either": "`int`\n`str`\n`list[int]`",
}

DECLARATIONS = """
mut $x: `type A` = `init A``then; mut $x: A`

mut $x = `read A as $p``copy $p``then; mut $x: A`

$x: `type A` = `init A``then; let $x: A`

mut $x, $y = `(A, B)``then; mut $x: A; mut $y: B`

mut $x = $y = same(`A`)`then; let $x: A; let $y: A`

$f = partial counted(items=`list[int]`)
`set B` = `to B`
show($f(extra=`int`))

mut $i = `int` % 2 - 1`then; mut $i: Index`

$f: `type Fn[A, B]` = ($x) => `closure B; let $x: A``then; let $f: Fn[A, B]`
`set C` = `to C`
show($f(`to A`))

mut $g = `Generator[A]``then; mut $g: Generator[A]`
`set B` = `to B`
show(pull($g))
"""

UPDATES = """
`set A` = `to A`

`set A` = `to A`

`set A` = `A`

show(`arg A`)

show(`read A`)

_ = `A`

assert show_and_fail(`caught A`) raises IndexError

assert `bool` or note(`int`) < 999, f"{`int`}"

`set int` += `int` % 7

`set N` ^= `N`

`set Point` += `Point`

`write R`.add(`int`)

`set Index as $p` = -1 - $p

`write list[A]`[`index`] = `to A`

`write list[A]`.swap(0, -1)

`write dict[K, A]`[`K`] = `to A`

`write Bag`[`index`] = `int`

`write dict[K, int]`[`key K`] -= `int` % 7

`write list[A]`[`index`], `set B` = `A`, `B`

`write set[K]`.add(`K`)

`write Box[A]`.replace(`arg A`)

if len(`write list[A] as $p`) < 5:
    $p.append(`arg A`)

if len(`write list[A] as $p`) < 4:
    $p.extend(`arg list[A]`)

if len(`write list[A] as $p`) > 1:
    `set A` = $p.pop()

if len(`set str as $p`) < 8:
    $p += `str`

`write list[A] as $p`[0], $p[-1] = `$p`[-1], `A`

mut $x: `type A` = `init A`
mut $y: `type A` = `init A``then; mut $x: A; mut $y: A`
$x, $y = $y, `A`
"""

# Where a compiler is tempted to move a value out of its place, or to change it in place.
SELF_ASSIGNMENTS = """
`set list[A] as $p` = pushed(`$p`, `arg A`)

`set list[A] as $p` = pushed(`$p`, `$p`[0])

`set A as $p` = tick(`$p`)

`set list[A] as $p` = `$p` + [`A`]
$p = `$p`[-4:]

`set list[A] as $p` += `list[A]`
$p = `$p`[-3:]

if len(`set list[A] as $p`) < 3:
    $p = `$p` + [`A`] + `$p`

if len(`set str as $p`) < 6:
    $p = `$p` + `str` + `$p`

if len(`set str as $p`) < 8:
    $p = f"{`$p`}{`int`}"

`set Bag as $p` = Bag(n=`$p`.total(), items=pushed($p.items, `int`))

`set Point as $p` = Point(x=$p.y, y=$p.x)

`set (A, B) as $p` = (`A`, $p.1)

`set Chain as $p` = Chain.Link(`list[int]`, `$p`)

`set Option[A] as $p` = Some(`$p`.unwrap_or(`to A`))

$k = `K`
if len(`write dict[K, list[A]] as $p`.get($k, [])) < 4:
    $p[$k] = `$p`.get($k, []) + [`A`]

$k = `K`
`write dict[K, list[A]] as $p`[$k] = pushed(`$p`.get($k, []), `arg A`)

$k = `K`
`write dict[K, int] as $p`[$k] = (`$p`.get($k, 0) + `int`) % 97

mut $x = `set A as $p``copy $p`
`body; mut $x: A`
$p = $x

mut $x = `write list[list[A]] as $p`[`index as $i`]
push($x, `arg A; mut $x: list[A]`)
$p[$i] = $x

$k = `K`
mut $x = `write dict[K, A] as $p`.get($k, `to A`)
`body; mut $x: A`
$p[$k] = $x
"""

EXITS = """
if `bool`:
    return `returns A``to A`

if `bool`:
    return`returns None`

if `bool`:
    return`returns Generator[A]`

yield `returns Generator[A]``to A`

if `bool`:
    break`looping`

if `bool`:
    continue`looping`
"""

BRANCHES = """
if `bool`:
    `body`

if `bool`:
    `body`
elif `bool`:
    `body`
else:
    `body`

if let Some($x) = `Option[A]`:
    `body; let $x: A`

if let Some($x) = `view Option[A]`:
    `body; view $x: A`

mut $x: Either = `init Either`
if isinstance($x, int):
    $x = `to Either; let $x: int`
elif isinstance($x, str):
    `body; let $x: str`
else:
    `body; view $x: list[int]`
show($x)

match `view Option[A]`:
    case Some($x) if `bool; view $x: A`:
        `body; view $x: A`
    case Some($y):
        show($y)
    case None:
        `body`

mut $x: `type Option[A]` = `init Option[A]`
if $x is not None:
    `body; view $x: A`
show($x)

match `Option[A]`:
    case Some($x) if `bool; let $x: A`:
        `body; let $x: A`
    case _:
        `body`

match `view Result[A, str]`:
    case Ok($x):
        `body; view $x: A`
    case Err($y):
        show($y)

match `view (A, B)`:
    case ($x, $y):
        `body; view $x: A; view $y: B`

match (`int` % 3, `Option[A]`):
    case (0 | 1, Some($x)):
        `body; let $x: A`
    case (_, $y):
        `body; let $y: Option[A]`

match `view Either`:
    case int($x):
        show($x)
    case str($x):
        show($x)
    case list($y):
        `body; view $y: list[int]`

match `view Chain`:
    case Chain.Link($x, Chain.Link(_, $y)) | Chain.Link($x, $y):
        `body; view $x: list[int]; view $y: Chain`
    case Chain.End:
        pass

if let Chain.Link($x, $y) = `set Chain as $p`:
    $p = $y
    `body; let $x: list[int]`

match `view Bag`:
    case Bag(n=$x, items=$y):
        `body; let $x: int; view $y: list[int]`

`set A` = match `Option[B]`:
    Some($x) => `A; let $x: B`
    None => `A`
"""

LOOPS = """
for $i in range(`int` % 3 + 1):
    `loop; let $i: int`

for $i in range(-1, 1):
    `loop; let $i: Index`

for $i in range(len(`write list[A] as $p`)):
    $p[$i] = `to A; let $i: int`

for $x in `list[A]`:
    `loop; let $x: A`

for $x in `view list[A]`:
    `loop; view $x: A`

for $x in `view list[list[A]]`:
    $x[`index`] = `to A; view $x: list[A]`
    `loop; view $x: list[A]`

for $i, $x in enumerate(`view list[A]`):
    `loop; let $i: int; view $x: A`

for $x, $y in zip(`view list[A]`, `view list[B]`):
    `loop; view $x: A; view $y: B`

for $x, $y in `view list[(A, B)]`:
    `loop; view $x: A; view $y: B`

for $x in `view dict[K, A]`.values():
    `loop; view $x: A`

for $k in `dict[K, A]`:
    `loop; let $k: K`

for $x in `Bag`:
    `loop; let $x: int`

mut $i = 0
while let Some($x) = `view Option[A]`:
    $i += 1
    if $i > 2:
        break
    `loop; view $x: A`

for $c in `str`[:3]:
    `loop; let $c: str`

for $x in `Generator[A]`:
    `loop; let $x: A`

while let Some($x) = pull(`lend Generator[A]`):
    `loop; let $x: A`

mut $i = 0
while $i < 3 and `bool`:
    $i += 1
    `loop; let $i: int`

mut $i = 0
$x: `type A` = loop:
    $i += 1
    if $i > 2 or `bool`:
        break `A`
    `set B` = `to B; let $i: int``then; let $x: A`
"""
