"""The parser: text to lines, sections and expressions, with errors that point at the place."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import curvesmith
from curvesmith.errors import InputError
from curvesmith.formulas.expressions import Expression, Routine, Term

MAX_OPERATIONS = 10_000
MAX_NESTING = 50
MAX_LINES, MAX_LENGTH = 20_000, 1 << 20
MAX_DIGITS = 309  # 2^1024, the largest field, has 309 digits.

_NAME = re.compile(r"[^\W\d]\w*")
_NUMBER = re.compile(r"[0-9]+")
_TOKEN = re.compile(rf"{_NAME.pattern}|{_NUMBER.pattern}|!=|\S")
_KEYWORD = re.compile(r"\s*(\S+)\s*")
_ASSIGNMENT = re.compile(r"\s*\w+\s*=")
_COMMENT = re.compile(r"(^|\s)#.*")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends no line, and so no comment, at a form feed or the like."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).removesuffix("\n").split("\n")


def suggest(word: str, choices: Iterable[str]) -> str:
    """The fix for an unknown word."""
    choices = list(choices)
    close = curvesmith.nearest(word, choices)
    return f"did you mean {' or '.join(close)}?" if close else f"use one of {', '.join(choices[:20])}"


@dataclass(frozen=True)
class Line:
    """A keyword and its argument, which begins at index `start` of the text."""

    file: str
    number: int
    text: str
    keyword: str
    start: int

    @property
    def argument(self) -> str:
        return self.text[self.start :]

    def words(self, choices: Collection[str] | None = None) -> tuple[str, ...]:
        """The argument split at spaces and commas."""
        found = list(re.compile(r"[^\s,]+").finditer(self.text, self.start))
        if not found:
            raise self.error(f"nothing follows `{self.keyword}`", "complete the line or remove it")
        for word in found:
            if choices is not None and word[0] not in choices:
                cause = f"`{self.keyword}` does not know `{word[0]}`"
                raise self.error(cause, suggest(word[0], choices), word.start())
        return tuple(word[0] for word in found)

    def error(self, cause: str, fix: str, column: int | None = None) -> InputError:
        column = self.start if column is None else column
        return InputError(f"{self.file}:{self.number}:{column + 1}: {cause}; {fix}")


@dataclass(frozen=True)
class Relation:
    """`left = right`, or `left != right` if not `equal`."""

    line: Line
    left: Expression
    right: Expression
    equal: bool

    @property
    def subject(self) -> str | None:
        """The left side, if it is a bare name."""
        return self.left[0].name if len(self.left) == 1 and self.left[0].kind == "name" else None

    def require(self, expression: Expression, known: Collection[str]) -> Expression:
        """The expression, once every name in it is found among `known`."""
        for term in expression:
            if term.kind == "name" and term.name not in known:
                fix = suggest(term.name, sorted(known))
                raise self.line.error(f"`{term.name}` has no value here", fix, term.column)
        return expression

    def difference(self, known: Collection[str]) -> Expression:
        return self.require((*self.left, *self.right, Term("-")), known)


@dataclass(frozen=True)
class Section:
    """The assignments under one heading."""

    heading: Line
    body: list[Line] = field(default_factory=list)


class Document:
    """A file's lines by keyword. Assignments belong to the last of `headings` above them, else to `body`."""

    def __init__(self, text: str, name: str, headings: Collection[str] = ()) -> None:
        if len(text) > MAX_LENGTH or text.count("\n") > MAX_LINES:
            raise InputError(
                f"{name}: the file passes the limit of {MAX_LINES:,} lines or {MAX_LENGTH:,} characters, "
                f"and a formula has at most {MAX_OPERATIONS:,} operations; shorten it"
            )
        self.name, self.text = name, text
        self.operations = 0
        self.lines: list[Line] = []
        self.body = Section(Line(name, 1, "", "", 0))
        self.sections: list[Section] = []
        for number, raw in enumerate(split_lines(text), 1):
            content = _COMMENT.sub("", raw).rstrip()
            if not (first := _KEYWORD.match(content)):
                continue
            keyword, start = (
                ("compute", first.start(1)) if _ASSIGNMENT.match(content) else (first[1], first.end())
            )
            line = Line(name, number, content, keyword, start)
            if keyword == "compute":
                (self.sections[-1] if self.sections else self.body).body.append(line)
            elif keyword in headings:
                self.sections.append(Section(line))
            else:
                self.lines.append(line)
        for line in self.all("format"):
            if line.argument != "1":
                raise line.error(f"format `{line.argument}` is unknown", "this Curvesmith reads format 1")

    @property
    def source(self) -> str:
        return "; ".join(line.argument for line in self.all("source"))

    def allow(self, *keywords: str) -> None:
        """Refuses lines that begin with any other word."""
        keywords += ("format", "source", "compute")
        for line in self.lines:
            if line.keyword not in keywords:
                cause = f"`{line.keyword}` begins neither an assignment nor a known kind of line"
                raise line.error(cause, suggest(line.keyword, keywords), line.text.index(line.keyword))

    def all(self, keyword: str) -> list[Line]:
        return [line for line in self.lines if line.keyword == keyword]

    def words(self, keyword: str, choices: Collection[str] | None = None) -> tuple[str, ...]:
        """The words of all the lines with this keyword."""
        return tuple(word for line in self.all(keyword) for word in line.words(choices))

    def section(self, heading: str) -> Section:
        """The one section with this heading."""
        found = [section for section in self.sections if section.heading.keyword == heading]
        if not found:
            raise InputError(f"{self.name}: there is no `{heading}` section; add one")
        if len(found) > 1:
            raise found[1].heading.error(f"this is a second `{heading}` section", "keep one", 0)
        if found[0].heading.argument:
            raise found[0].heading.error(f"text follows `{heading}`", "begin the section on the next line")
        return found[0]

    def relation(self, line: Line, signs: Collection[str] = ("=",)) -> Relation:
        return _Parser(self, line).relation(signs)

    def conditional(self, line: Line) -> tuple[str, list[Relation]]:
        """Splits an argument of the form `TEXT [if RELATION]`."""
        if not (found := re.compile(r"(?<!\S)if\b").search(line.text, line.start)):
            return line.argument, []
        return line.text[line.start : found.start()].rstrip(), [
            self.relation(replace(line, start=found.end()))
        ]

    def routine(self, section: Section, inputs: Iterable[str], outputs: Iterable[str]) -> Routine:
        """The section's assignments, which must read only what has a value and leave one in every output."""
        known, routine = set(inputs), []
        for line in section.body:
            relation = self.relation(line)
            if relation.subject is None:
                raise line.error("only a name can be assigned to", "write NAME = EXPRESSION")
            routine.append((relation.subject, relation.require(relation.right, known)))
            known.add(relation.subject)
        if missing := [name for name in outputs if name not in known]:
            last = section.body[-1] if section.body else section.heading
            raise last.error(
                f"no value is given to {', '.join(missing)}", f"add `{missing[0]} = …`", len(last.text)
            )
        return tuple(routine)


class _Parser:
    """Recursive descent over one line.

    sum     = product {("+" | "-") product}
    product = factor {["*" | "/"] factor}
    factor  = "-" factor | (name | number | "(" sum ")") ["^" number]
    """

    def __init__(self, document: Document, line: Line) -> None:
        self.document, self.line = document, line
        self.tokens = _TOKEN.finditer(line.text, line.start)
        self.token, self.column = "", line.start
        self.code: list[Term] = []
        self.advance()

    def relation(self, signs: Collection[str]) -> Relation:
        self.sum(0)
        sign, split = self.token, len(self.code)
        self.expect(signs, " or ".join(f"`{sign}`" for sign in signs))
        self.sum(0)
        self.expect([""], "an operator or the end of the line")
        if len(self.code) == 2:
            self.spend(1)  # A bare copy counts too, so that the limit bounds the number of lines.
        return Relation(self.line, tuple(self.code[:split]), tuple(self.code[split:]), sign == "=")

    def sum(self, depth: int) -> None:
        self.product(depth)
        while self.token in ("+", "-"):
            kind = self.advance()
            self.product(depth)
            self.emit(Term(kind))

    def product(self, depth: int) -> None:
        self.factor(depth)
        while self.token in ("*", "/", "(") or self.token[:1].isalnum() or self.token[:1] == "_":
            kind = self.advance() if self.token in ("*", "/") else "*"
            self.factor(depth)
            self.emit(Term(kind))

    def factor(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self.error(f"nesting is deeper than the limit of {MAX_NESTING}", "name the inner parts")
        if self.token == "-":
            self.advance()
            self.factor(depth + 1)
            self.emit(Term("negate"))
            return
        if self.token == "(":
            self.advance()
            self.sum(depth + 1)
            self.expect([")"], "`)`")
        elif _NAME.match(self.token):
            self.code.append(Term("name", self.token, column=self.column))
            self.advance()
        else:
            self.code.append(Term("number", number=self.number("a name, a number or `(`")))
        if self.token == "^":
            self.advance()
            if not self.token.strip("0"):
                raise self.unexpected("a positive exponent")
            self.emit(Term("^", number=self.number("a positive exponent")))

    def number(self, wanted: str) -> int:
        if not _NUMBER.match(self.token):
            raise self.unexpected(wanted)
        if len(self.token) > MAX_DIGITS:
            raise self.error(f"the number passes the limit of {MAX_DIGITS} digits", "reduce it")
        return int(self.advance())

    def emit(self, operation: Term) -> None:
        self.spend(max(1, operation.number - 1))
        self.code.append(operation)

    def spend(self, operations: int) -> None:
        self.document.operations += operations
        if self.document.operations > MAX_OPERATIONS:
            cause = f"the formula passes the limit of {MAX_OPERATIONS:,} operations (x^n counts as n - 1)"
            raise self.error(cause, "shorten it")

    def advance(self) -> str:
        """Moves on, and returns the token passed. The end of the line is the empty token."""
        passed, found = self.token, next(self.tokens, None)
        self.token, self.column = (found[0], found.start()) if found else ("", len(self.line.text))
        return passed

    def expect(self, tokens: Collection[str], wanted: str) -> None:
        if self.token not in tokens:
            raise self.unexpected(wanted)
        self.advance()

    def unexpected(self, wanted: str) -> InputError:
        return self.error(
            f"unexpected `{self.token}`" if self.token else "the line ends early", f"write {wanted}"
        )

    def error(self, cause: str, fix: str) -> InputError:
        return self.line.error(cause, fix, self.column)
