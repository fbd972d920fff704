"""Builds a content file's JSON Schema, from which an editor completes and checks a GM's TOML."""

import re
from typing import Any, Literal

from pydantic import ConfigDict, Field, create_model

from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.shared.groups import Member
from vaelora_tracker.library.layout import FORMAT
from vaelora_tracker.library.models import SheetModel, model_of

_VALUE = {"type": ["string", "number", "boolean", "array"]}


def json_schema(ruleset: Ruleset[Any], library: Library) -> dict[str, Any]:
    """Return the schema. The library gives the names that keys such as `weapon` offer."""
    kinds: dict[str, Any] = ruleset.kinds
    models = {kind: model_of(ruleset, of_type) for kind, of_type in kinds.items()}
    keys: dict[str, Any] = {
        "format": (int, Field(FORMAT, ge=1, le=FORMAT)),
        "ruleset": (Literal[ruleset.name], ruleset.name),
        **{kind: (list[model], []) for kind, model in models.items()},  # type: ignore[valid-type]
    }
    config = ConfigDict(extra="forbid", title=f"Content for {ruleset.title}")
    schema = create_model("Content", __config__=config, **keys).model_json_schema()
    for model in (*models.values(), model_of(ruleset, Member)):
        if issubclass(model, SheetModel):
            _add_sheet(schema["$defs"][model.__name__], ruleset, library)
            if issubclass(model.record_, Creature):
                schema["$defs"][model.__name__]["additionalProperties"] = False
            else:
                _add_status_keys(schema["$defs"][model.__name__]["properties"], ruleset)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _add_sheet(table: dict[str, Any], ruleset: Ruleset[Any], library: Library) -> None:
    for field in ruleset.fields:
        # A sheet key takes more than it offers, such as gear that is made up on the spot.
        options = list(field.options(library))
        value = {"anyOf": [{"enum": options}, _VALUE]} if options else _VALUE
        for key in (field.key, *field.aliases):
            if field.family:
                table.setdefault("patternProperties", {})[f"^{re.escape(key)}\\."] = value
            form = {"type": "object", "additionalProperties": value} if field.family else value
            known = table["properties"].setdefault(key, {**form, "description": field.help})
            if field.family and known.get("type") != "object":
                table["properties"][key] = {"anyOf": [known, form]}


def _add_status_keys(properties: dict[str, Any], ruleset: Ruleset[Any]) -> None:
    """Allow a status's keys too: `attack` changes rolls, where `attack.Bite` is a sheet key."""
    for key in ruleset.status_keys:
        properties[key] = {"anyOf": [properties[key], _VALUE]} if key in properties else _VALUE
