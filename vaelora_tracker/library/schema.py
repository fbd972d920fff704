"""Builds a content file's JSON Schema, from which an editor completes and checks a GM's TOML."""

import re
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature, Entry, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.shared.groups import Member
from vaelora_tracker.library.layout import FORMAT, SHEET
from vaelora_tracker.storage.disk.records import Shape, fields_of, required_of, shape_of

Schema = dict[str, Any]
_VALUE = {"type": ["string", "number", "boolean", "array"]}
"""What would follow `key=` at the prompt."""


def json_schema(ruleset: Ruleset[Any], library: Library) -> Schema:
    """Return the schema. The library gives the names that keys such as `weapon` offer."""
    builder = _Builder(ruleset, library)
    properties: Schema = {
        "format": {"type": "integer", "minimum": 1, "maximum": FORMAT, "default": FORMAT},
        "ruleset": {"const": ruleset.name},
    }
    for kind, record in ruleset.kinds.items():
        properties[kind] = {"type": "array", "items": builder.reference(record)}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Content for {ruleset.title}",
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        "$defs": builder.definitions,
    }


class _Builder:
    def __init__(self, ruleset: Ruleset[Any], library: Library) -> None:
        self.definitions: dict[str, Schema] = {}
        self._ruleset, self._library = ruleset, library

    def reference(self, record: Any) -> Schema:
        if record.__name__ not in self.definitions:
            self.definitions[record.__name__] = self._record(record)
        return {"$ref": f"#/$defs/{record.__name__}"}

    def _record(self, record: Any) -> Schema:
        properties = {}
        for key, shape in fields_of(record).items():
            if key != SHEET:
                about = {"description": shape.meta.description} if shape.meta.description else {}
                properties[key] = self._value(shape) | about
        table = {
            "type": "object",
            "properties": properties,
            "required": required_of(record),
            "additionalProperties": False,
        }
        if SHEET in fields_of(record):
            self._add_sheet(table)
            if not issubclass(record, Creature):
                self._add_status_keys(table)
        return table

    def _value(self, shape: Shape) -> Schema:
        match shape.method:
            case "optional":
                return self._value(shape.of)
            case "either":
                return {"anyOf": [self._value(member) for member in shape.of]}
            case "text":
                return _VALUE if shape.meta.extra else {"type": "string"}
            case "flag":
                return {"type": "boolean"}
            case "word":
                return {"enum": list(shape.of)}
            case "integer" | "number":
                low = -limits.NUMBER if shape.meta.ge is None else shape.meta.ge
                high = limits.NUMBER if shape.meta.le is None else shape.meta.le
                return {"type": shape.method, "minimum": low, "maximum": high}
            case "items":
                item = shape_of(Member) if shape.of[0].of is Creature else shape.of[0]
                types = "array" if item.method == "record" else ["array", "string"]
                return {"type": types, "items": self._value(item)}
            case "table":
                value = _VALUE if shape.of[1].method == "text" else self._value(shape.of[1])
                dotted = {"type": "object", "additionalProperties": value}
                return {"type": "object", "additionalProperties": {"anyOf": [value, dotted]}}
            case "record" if issubclass(shape.of, Entry):
                return {"anyOf": [self.reference(shape.of), {"type": "string"}]}
            case "record":
                return self.reference(shape.of)
        return {}

    def _add_sheet(self, table: Schema) -> None:
        for field in self._ruleset.fields:
            # A sheet key takes more than it offers, such as gear that is made up on the spot.
            options = list(field.options(self._library))
            value = {"anyOf": [{"enum": options}, _VALUE]} if options else _VALUE
            for key in (field.key, *field.aliases):
                if field.family:
                    table.setdefault("patternProperties", {})[f"^{re.escape(key)}\\."] = value
                form = {"type": "object", "additionalProperties": value} if field.family else value
                known = table["properties"].setdefault(key, {**form, "description": field.help})
                if field.family and known.get("type") != "object":
                    table["properties"][key] = {"anyOf": [known, form]}

    def _add_status_keys(self, table: Schema) -> None:
        """A condition's `attack="dis"` changes rolls, where its `attack.Bite` is a sheet key."""
        properties, table["additionalProperties"] = table["properties"], _VALUE
        for key in self._ruleset.status_keys:
            properties[key] = {"anyOf": [properties[key], _VALUE]} if key in properties else _VALUE
