extends Node

const FILE := "user://gold.txt"

var gold: int = FileAccess.get_file_as_string(FILE).to_int()
var worth_of_coin: int = 1


func deposit() -> void:
	gold += worth_of_coin


func _exit_tree() -> void:
	FileAccess.open(FILE, FileAccess.WRITE).store_string(str(gold))
