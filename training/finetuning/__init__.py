"""Fine-tunes a model on one writer's songs, without the corpora that it was trained on."""
