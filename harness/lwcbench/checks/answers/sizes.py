"""Does api.h declare the sizes of the cipher that it is named for?"""

from lwcbench.base.vocabulary import Depth, Sizes
from lwcbench.checks.answers import patterns
from lwcbench.checks.check import Check
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Api


def _check(subject: Subject, result: Result) -> None:
    references = subject.references
    result.cover(Rule.API_SIZES, Sample(1, 1))
    if options := subject.options:
        result.note(f"it has {' and '.join(options)}, as the standard of its cipher allows")
        return
    if any(entry.sizes.agree_with(subject.sizes) for entry in references.digests):
        return
    if references.extendable:
        result.note("its output length is not that of the published KAT")
    elif references.is_shipped or not references.tree_checksums:
        own, published = (
            _text(subject.api, s) for s in (subject.sizes, references.digests[0].sizes)
        )
        hint = patterns.variant_hint(subject, result)
        result.fail(
            Rule.API_SIZES, f"it declares {own}, but {references.primitive} has {published}{hint}"
        )


def _text(api: Api, sizes: Sizes) -> str:
    exact = {macro: name for macro, name in api.macros.items() if name in Sizes.EXACT}
    return ", ".join(f"CRYPTO_{macro} {getattr(sizes, name)}" for macro, name in exact.items())


CHECK = Check(
    (Rule.API_SIZES,),
    _check,
    applies=lambda subject: bool(subject.references.digests),
    depth=Depth.QUICK,
    bears_on_answers=True,
)
