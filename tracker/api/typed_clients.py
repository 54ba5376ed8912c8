"""Last touches to the schema, without which a client generated from it is awkward to call."""

from typing import Any

from tracker.api.parsing import StrictSerializer

# A generator makes a type of each list of choices that it meets, so the filters share theirs.
_SHARED_CHOICES = {
    "ranked_by": "Measure",
    "player_count": "PlayerCountText",
    "column": "ColumnText",
}


def polish(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    components = result["components"]["schemas"]
    # For the operations that name no security of their own: the reads that a stranger may make.
    result["security"] = [*({name: []} for name in result["components"]["securitySchemes"]), {}]
    for component in components.values():
        if component.get("description") == StrictSerializer.__doc__:
            del component["description"]
    for operations in result["paths"].values():
        for operation in operations.values():
            for parameter in operation.get("parameters", ()):
                if parameter["name"] in _SHARED_CHOICES and "enum" in parameter["schema"]:
                    _share_choices(parameter, components)
    return result


def _share_choices(parameter: dict[str, Any], components: dict[str, Any]) -> None:
    name, choices = _SHARED_CHOICES[parameter["name"]], parameter["schema"]["enum"]
    components.setdefault(name, {"type": "string", "enum": choices})
    parameter["schema"] = shared = {"$ref": f"#/components/schemas/{name}"}
    if all(choice.isdigit() for choice in choices):
        # Clients that were generated from 1.0.0's schema pass these numbers as text.
        parameter["schema"] = {"anyOf": [{"type": "integer", "format": "int64"}, shared]}
