extends Control


func _ready() -> void:
	$Start.pressed.connect(get_tree().change_scene_to_file.bind("res://field.tscn"))
