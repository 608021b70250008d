extends Node2D

signal started

var luck: int = randi()


func _ready() -> void:
	$Go.connect("pressed", self, "emit_signal", ["started"])


func _process(delta: float) -> void:
	$Box.rect_position.x += Input.get_action_strength("ui_right") * Rules.speed * delta
