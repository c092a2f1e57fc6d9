"""Where inspect-ai's providers run a model, and which server they ask. Nothing here imports inspect-ai.

The names were read from the source of the version of inspect-ai that the `eval` extra pins.
"""

import os

# These run the model in this process. They send no request, and ignore an address and a response schema.
IN_PROCESS = frozenset({"hf", "mockllm", "nnterp", "transformer_lens"})
# These sign each request with the credentials of a cloud account, whatever key they are given.
SIGNED_BY_CLOUD_ACCOUNT = ("anthropic/bedrock/", "anthropic/vertex/", "bedrock/", "google/vertex/", "sagemaker/")

# The variables that name a provider's server, in the order in which it reads them. Most read only PROVIDER_BASE_URL.
_IRREGULAR_VARIABLES = {
    "anthropic/azure/": ("AZUREAI_ANTHROPIC_BASE_URL", "AZURE_ANTHROPIC_BASE_URL"),
    "anthropic/bedrock/": ("ANTHROPIC_BEDROCK_BASE_URL", "BEDROCK_ANTHROPIC_BASE_URL"),
    "anthropic/vertex/": ("ANTHROPIC_VERTEX_BASE_URL", "VERTEX_ANTHROPIC_BASE_URL"),
    "google/vertex/": ("GOOGLE_VERTEX_BASE_URL", "VERTEX_BASE_URL"),
    "grok/": ("XAI_BASE_URL", "GROK_BASE_URL"),
    "litellm-proxy/": ("LITELLM_PROXY_BASE_URL", "LITELLM_PROXY_API_BASE", "LITELLM_BASE_URL"),
    "mistral/azure/": ("AZUREAI_MISTRAL_BASE_URL", "AZURE_MISTRAL_BASE_URL"),
    "openai/azure/": ("AZUREAI_OPENAI_BASE_URL", "AZURE_OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"),
    "openai/bedrock/": ("BEDROCK_OPENAI_BASE_URL", "AWS_BEDROCK_BASE_URL"),
    "vllm-completions/": ("VLLM_BASE_URL",),
}
_VARIABLE_OF_ALL_PROVIDERS = "INSPECT_EVAL_MODEL_BASE_URL"


def provider_of(model: str) -> str:
    """The part of a model's name before the first slash, or "" if it has no slash."""
    return model.partition("/")[0] if "/" in model else ""


def address_variable(model: str) -> str | None:
    """The environment variable that names this model's server, such as OPENAI_BASE_URL, if one is set."""
    provider = provider_of(model)
    if not provider or provider in IN_PROCESS:
        return None
    service = model.split("/")[1] if provider.startswith("openai-api") else provider
    regular = (f"{service.upper().replace('-', '_')}_BASE_URL",)
    variables = next((names for prefix, names in _IRREGULAR_VARIABLES.items() if model.startswith(prefix)), regular)
    return next((name for name in (*variables, _VARIABLE_OF_ALL_PROVIDERS) if os.environ.get(name)), None)
