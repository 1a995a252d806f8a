"""What a call is. A new operation is a module that describes it, and a row here."""

from lwcbench.operations.aead import AEAD
from lwcbench.operations.api import Api, EntryPoint, Function
from lwcbench.operations.auth import AUTH
from lwcbench.operations.hash import HASH
from lwcbench.operations.xof import CXOF, XOF

__all__ = [
    "APIS",
    "API_OF_FUNCTION",
    "ENTRY_POINTS",
    "FORWARD_NAMES",
    "Api",
    "EntryPoint",
    "Function",
    "api_named",
]

APIS = {api.operation: api for api in (AEAD, HASH, XOF, CXOF, AUTH)}
FORWARD_NAMES = tuple(api.forward.name for api in APIS.values())
ENTRY_POINTS = {entry.function: entry for api in APIS.values() for entry in api.entry_points}
API_OF_FUNCTION = {entry.function: api for api in APIS.values() for entry in api.entry_points}


def api_named(operation: str) -> Api:
    """For the start of an ID in a record, which may be anything."""
    return next((api for api in APIS.values() if api.operation == operation), AEAD)
