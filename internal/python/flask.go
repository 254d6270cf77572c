package python

import "prereq/internal/document"

// MakesFlaskApp matches the line of a module that `flask --app` can take.
var MakesFlaskApp = document.Regex(`^\w+ *= *(?:flask\.)?(?:Flask|create_app)\(|^def create_app\(`)
