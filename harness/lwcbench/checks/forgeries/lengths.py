"""Is a truncated or extended ciphertext refused?"""

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.check import Check
from lwcbench.checks.forgeries import tampering, trying
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject


def _check(subject: Subject, result: Result) -> None:
    least = trying.shortest_ciphertext(subject)
    forgeries = (f for base in trying.bases(subject) for f in tampering.other_lengths(base))
    long_enough = (forgery for forgery in forgeries if len(forgery.request.data) >= least)
    answers = (each for each in far_answers(subject)[0] if each.inputs.message)
    far = (forgery for answer in answers for forgery in tampering.far_lengths(answer))
    bulk = subject.plan.budget.bulk
    drawn = trying.drawn(subject, result, long_enough, bulk / 2)
    trying.try_all(subject, result, drawn + trying.drawn(subject, result, far, bulk / 8))


CHECK = Check(
    (Rule.FORGED_LENGTH,), _check, needs_decryption=True, depth=Depth.QUICK, bears_on_answers=True
)
