//! The JSON Schema with which an editor checks and completes a scenario.

use serde_json::{Map, Value, json};

use super::settings::{SCENARIO, Setting, Shape};

pub fn schema() -> Value {
    let mut schema = table(SCENARIO);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("regionsim scenario");
    schema["required"] = json!(["design"]);
    schema
}

fn table(settings: &[Setting]) -> Value {
    let property = |setting: &Setting| {
        let mut schema = of_shape(&setting.shape);
        schema["description"] = json!(setting.about);
        (setting.name.to_owned(), schema)
    };
    let properties: Map<String, Value> = settings.iter().map(property).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn of_shape(shape: &Shape) -> Value {
    match shape {
        Shape::Text => json!({ "type": "string" }),
        Shape::Number => json!({ "type": "number", "minimum": 0 }),
        Shape::Size => json!({ "type": ["string", "integer"] }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::List => json!({ "type": "array", "items": { "type": "string" } }),
        Shape::Map => json!({ "type": "object" }),
        Shape::Table(settings) => table(settings),
        Shape::Tables(settings) => json!({ "type": "array", "items": table(settings) }),
        Shape::Either(shapes) => {
            json!({ "anyOf": shapes.iter().map(of_shape).collect::<Vec<_>>() })
        }
    }
}
