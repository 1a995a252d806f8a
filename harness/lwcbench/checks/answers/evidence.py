"""Was there anything to compare the answers with?"""

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.answers import patterns
from lwcbench.checks.check import Check
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject


def _check(subject: Subject, result: Result) -> None:
    references, expansion = subject.references, subject.sizes.expansion
    most = max(len(a.output) - len(a.inputs.message) for a in subject.known.answers.values())
    if subject.api.decrypts and most < expansion:
        result.note(f"CRYPTO_ABYTES is {expansion}, but at most {most} bytes were added")
    hint = "" if references.digests else patterns.variant_hint(subject, result)
    if subject.known.evidence:
        result.note(hint.removeprefix("; "))
        return
    advice = (
        "name its cipher with --as, or add a KAT file beside it "
        "(`lwcbench vectors generate` makes one from reference code)"
    )
    text = f"there is nothing to compare {references.primitive} with{hint}; {advice}"
    result.report(Rule.NO_REFERENCE, text)


CHECK = Check((), _check, depth=Depth.QUICK, bears_on_answers=True)
