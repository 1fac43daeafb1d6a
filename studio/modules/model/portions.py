"""Dividing a job into calls that each fit the model's context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from studio.errors import UserError
from studio.modules.model.material import Material
from studio.modules.model.prompts import Entry, Request, size_of
from studio.modules.model.relevance import Finder, Matcher
from studio.wording import quoted

# What is read for a request that names no place: all, the best matches or else all, or only the best matches.
Reach = Literal["all", "matches_or_all", "matches"]
_RAISE_IT = "Raise the context size in Connections, or use a model that can read more."


@dataclass
class Portion:
    """What one call is given."""

    requests: list[Request]
    paragraphs: set[int]
    is_one_of_several: bool = False  # For the same requests.
    passages: list[int] = field(default_factory=list)  # Indexes of the material's.
    conversation: list[Entry] = field(default_factory=list)
    terms_left_out: list[str] = field(default_factory=list)

    def data(self, material: Material) -> list[Entry]:
        sources = [material.passages[at].entry for at in sorted(self.passages)]
        return [*self.conversation, *sources, *(material.paragraphs[n] for n in sorted(self.paragraphs))]


class Divider:
    def __init__(self, material: Material, room: int, most_requests: int, reach: Reach) -> None:
        self._material, self._whole_room, self._most, self._reach = material, room, most_requests, reach
        # Kept back from the draft, which may still take it for a paragraph that needs it.
        others = size_of(material.conversation), size_of(each.entry for each in material.passages)
        self._room = room - sum(min(each, room // 4) for each in others)

    def portions(self, requests: Sequence[Request]) -> list[Portion]:
        for each in requests:
            if each.tokens > self._whole_room:
                raise UserError(f"The request {quoted(each.asked.text)} does not fit the model’s context. {_RAISE_IT}")
        everything = set(self._material.paragraphs)
        groups: list[Portion] = []
        for each in requests:
            wanted = everything if each.tokens + self._size(everything) <= self._room else self._wanted(each)
            if group := next((group for group in groups if self._can_join(group, each, wanted)), None):
                group.requests.append(each)
                group.paragraphs |= wanted
            else:
                groups.append(Portion([each], set(wanted)))
        return [self._filled(portion) for group in groups for portion in self._divided(group)]

    @cached_property
    def _finder(self) -> Finder | None:
        content, lines = self._material.content, self._material.lines
        return Finder(content, {n: line.text for n, line in lines.items()}) if content and lines else None

    @cached_property
    def _sources(self) -> Matcher:
        return Matcher({at: each.text for at, each in enumerate(self._material.passages)})

    def _size(self, paragraphs: Iterable[int], requests: Iterable[Request] = ()) -> int:
        return size_of(self._material.paragraphs[n] for n in paragraphs) + sum(each.tokens for each in requests)

    def _wanted(self, request: Request) -> set[int]:
        everything = set(self._material.paragraphs)
        named = self._finder.named(request.asked) if self._finder else None
        if named:
            return named
        is_sweeping = named is None or self._reach == "all" or request.asked.intent == "format" or not request.asked.id
        if self._finder is None or (is_sweeping and self._reach != "matches"):
            return everything
        # A stage's instruction is often boilerplate, and it is the earlier answers that say where to look.
        mentioned = self._finder.mentioned(self._material.prior_answers)
        best = list(
            dict.fromkeys([*sorted(mentioned), *self._finder.best(request.asked.text, self._material.prior_answers)])
        )
        best = best or (sorted(everything) if self._reach == "matches" else [])
        return mentioned | set(next(self._runs(best, (self._room - request.tokens) // 2), everything))

    def _can_join(self, group: Portion, request: Request, wanted: set[int]) -> bool:
        requests = [*group.requests, request]
        if len(requests) > self._most:
            return False
        if wanted == group.paragraphs and self._size((), requests) <= self._room // 3:
            return True
        paragraphs = group.paragraphs | wanted
        if self._size(paragraphs, requests) > self._room:
            return False
        defined = {n for each in self._definitions(requests, paragraphs).values() for n in each}
        return self._size(paragraphs | defined, requests) <= self._room

    def _divided(self, group: Portion) -> list[Portion]:
        asking = self._size((), group.requests)
        if asking + self._size(group.paragraphs) <= self._room or not group.paragraphs:
            return [group]
        for n in sorted(group.paragraphs):
            if asking + self._size([n]) > self._whole_room:
                if len(group.requests) > 1:
                    return [each for own in group.requests for each in self._divided(Portion([own], group.paragraphs))]
                line = self._material.lines[n]
                raise UserError(
                    f"The paragraph {quoted(line.text)}{f' in {line.place}' * bool(line.place)} is too long for the "
                    f"model to read at once, and is never cut. {_RAISE_IT}"
                )
        runs = self._runs(sorted(group.paragraphs), (self._room - asking) * 2 // 3)  # The rest is for definitions.
        return [Portion(group.requests, set(run), is_one_of_several=True) for run in runs]

    def _runs(self, paragraphs: Sequence[int], room: int) -> Iterator[list[int]]:
        run, size = list[int](), 0
        for n in paragraphs:
            if run and size + self._size([n]) > room:
                yield run
                run, size = [], 0
            run.append(n)
            size += self._size([n])
        if run:
            yield run

    def _texts(self, requests: Iterable[Request], paragraphs: Iterable[int]) -> list[str]:
        return [*(each.asked.text for each in requests), *(self._material.lines[n].text for n in sorted(paragraphs))]

    def _definitions(self, requests: Iterable[Request], paragraphs: set[int]) -> dict[str, list[int]]:
        if len(paragraphs) == len(self._material.lines) or not self._finder:
            return {}
        return self._finder.definitions(self._texts(requests, paragraphs))

    def _filled(self, portion: Portion) -> Portion:
        """With definitions, the conversation, sources and the rest of its clauses, in that order, as room allows."""
        material, subject = self._material, sorted(portion.paragraphs)
        used = self._size(subject, portion.requests)

        def takes(tokens: int, limit: int) -> bool:
            nonlocal used
            fits = not tokens or used + tokens <= limit
            used += tokens * fits
            return fits

        for term, paragraphs in self._definitions(portion.requests, portion.paragraphs).items():
            if takes(self._size(set(paragraphs) - portion.paragraphs), self._room):
                portion.paragraphs.update(paragraphs)
            else:
                portion.terms_left_out.append(term)
        for_sources = min(size_of(each.entry for each in material.passages), (self._whole_room - used) // 2)
        for turn in reversed(material.conversation):
            if not takes(turn.tokens, self._whole_room - for_sources):
                break
            portion.conversation.insert(0, turn)
        questions = self._texts(portion.requests, ()), self._texts((), subject)
        ranked = [at for each in questions for at in self._sources.ranked(" ".join(each))]
        for at in dict.fromkeys([*ranked, *range(len(material.passages))]):
            if takes(material.passages[at].entry.tokens, self._whole_room):
                portion.passages.append(at)
        if len(subject) < len(material.lines) and self._finder and not portion.is_one_of_several:
            for n in (each for own in subject for each in self._finder.clause_around(own)):
                if n not in portion.paragraphs and takes(self._size([n]), self._whole_room):
                    portion.paragraphs.add(n)
        return portion
