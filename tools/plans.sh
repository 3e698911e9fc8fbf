#!/bin/sh
# Writes fixtures/terraform/*.json with OpenTofu and the real providers, against moto on loopback. Run `make plans`.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
fixtures=$root/fixtures/terraform
port=${PORT:-5123}
export AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy
export AWS_ENDPOINT_URL="http://127.0.0.1:$port" CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=/dev/null
export PATH="$root/target/tools/bin:$PATH"

work=$(mktemp -d)
MOTO_IAM_LOAD_MANAGED_POLICIES=true "$root/target/venv/bin/moto_server" -H 127.0.0.1 -p "$port" >/dev/null 2>&1 &
moto=$!
trap 'kill $moto; rm -rf "$work"' EXIT
until "$root/target/venv/bin/aws" sts get-caller-identity --region eu-west-1 >/dev/null 2>&1; do sleep 1; done

enter() {
  cp -R "$fixtures/$1" "$work"
  cd "$work/$1"
  cat >providers.tf <<EOF
provider "aws" {
  region                  = "eu-west-1"
  skip_metadata_api_check = true
}
EOF
  if grep -q kubernetes_ main.tf; then
    echo 'provider "kubernetes" { host = "http://127.0.0.1:1" }' >>providers.tf
  fi
  # conda-forge files the providers under Terraform's registry.
  for folder in . */; do
    [ -f "$folder/main.tf" ] || continue
    {
      echo 'terraform {'
      echo '  required_providers {'
      for name in aws helm kubernetes; do
        if grep -q "\"${name}_" "$folder/main.tf"; then
          echo "    $name = { source = \"registry.terraform.io/hashicorp/$name\" }"
        fi
      done
      echo '  }'
      echo '}'
    } >"$folder/versions.tf"
  done
  tofu init -plugin-dir "$root/target/providers/plugins" >/dev/null
}

plan() {
  name=$1
  shift
  tofu plan -out plan "$@" >/dev/null
  tofu show -json plan >"$fixtures/$name.json"
}

# Keeps the saved plan too.
saved() {
  plan "$@"
  cp plan "$fixtures/$1.tfplan"
}

enter source
saved source-plan

enter platform
saved platform-plan
saved platform-broken -var broken=true

enter roles
plan roles-plan
tofu apply plan >/dev/null
tofu show -json >"$fixtures/roles-state.json"
plan roles-destroy-plan -destroy -target aws_iam_group_policy_attachment.readers -target aws_iam_role.either

enter cluster
plan aws-auth-clash
sed -i.bak 's/^  cluster_name  = module.eks.name$/&\n  depends_on    = [kubernetes_config_map_v1.aws_auth]/' main.tf
plan aws-auth-ordered -var admin=arn:aws:iam::123456789012:role/Admin -var authentication_mode=API_AND_CONFIG_MAP
