extends Node

var speed: float = 60
