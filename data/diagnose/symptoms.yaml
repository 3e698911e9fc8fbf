# Failures that often hide a denial, and where the real error is. The keys, here and in no-grant.yaml:
#
#   id        Its name in the JSON output. Never rename one.
#   phrases   Any of these, as whole words in this case, gives it away. A phrase belongs to one entry.
#   near      If given, one of these must stand within 400 characters.
#   unless    None of these may stand within 80.
#   principal_after, action_after, resource_after
#             The name that follows this text, which stands before the phrase or is part of it.
#   log_commands
#             Commands that print the log with the real error. Each is shown piped into `iamready diagnose`.
#
# Phrases are matched after escapes, colours and line breaks are gone. The search is fastest with up to 64 phrases in
# the two files together, none shorter than four characters.
- id: instance-provision-failed
  cloud: aws
  phrases: [InstanceProvisionFailed]
  about: Cluster API could not create a machine (InstanceProvisionFailed)
  advice: >-
    The reason is in the log of the AWS provider's controller. While a management cluster is being created, that runs
    in the local bootstrap cluster, with the credentials of whoever started the installer.
  log_commands:
    - kubectl -n capa-system logs deployment/capa-controller-manager -c manager

- id: machine-error-state
  cloud: aws
  phrases: ["Error state detected, skipping reconciliation"]
  about: Cluster API has given up on a machine
  advice: >-
    The reason is earlier in this log, or only in CloudTrail: an instance stops at once, with no error, when whoever
    launched it may not use the KMS key of its image or volume.
  log_commands:
    - kubectl get awsmachines -A -o yaml
    - aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventSource,AttributeValue=kms.amazonaws.com --max-items 200

- id: ack-recoverable
  cloud: aws
  phrases: [ACK.Recoverable]
  unless: [ACK.Recoverable=False, 'status: "False" type: ACK.Recoverable', "Status: False Type: ACK.Recoverable"]
  about: An ACK controller keeps retrying a resource (ACK.Recoverable)
  advice: >-
    AWS's error is in that condition's message and in the controller's log. After a grant, restart the controller:
    its backoff can otherwise make the resource look unfixed for a long time.
  log_commands:
    - kubectl -n ack-system logs -l app.kubernetes.io/name --tail=-1
  commands:
    - kubectl -n ack-system rollout restart deployment

- id: aci-connector-crash
  cloud: azure
  phrases: [CrashLoopBackOff, Back-off restarting failed container]
  near: [aci-connector]
  about: The ACI connector keeps crashing
  advice: >-
    It exits when it cannot read its subnet, and says so only in the log of the crashed container. It runs as its own
    managed identity, aciconnectorlinux-CLUSTER, so a role given to the cluster's identity or to a service principal
    does not reach it.
  log_commands:
    - kubectl -n kube-system logs deployment/aci-connector-linux --previous
  commands:
    - iamready check aks-aci-connector --var cluster=CLUSTER_RESOURCE_ID

- id: credentials-provision-failure
  phrases: [CredentialsProvisionFailure, CredentialsFailing, InsufficientCloudCreds]
  unless: [CredentialsProvisionSuccess, CloudCredsSufficient, CredentialsProvisionFailure=False]
  about: OpenShift's credential operator could not fulfil a CredentialsRequest
  advice: >-
    The cloud's error is in the request's conditions and in the operator's log. In mint mode on AWS the operator's own
    credentials must be allowed to manage IAM users, and its retries can get the whole account throttled.
  log_commands:
    - oc -n openshift-cloud-credential-operator logs deployment/cloud-credential-operator -c cloud-credential-operator

- id: installer-credentials-check
  cloud: aws
  phrases: [current credentials insufficient for performing cluster installation]
  about: The OpenShift installer's own permission check failed
  advice: >-
    It names each action in a warning further up its log. The check uses IAM's simulator, which can also refuse an
    allowed action when the organization's policies have conditions.
  commands:
    - iamready diagnose .openshift_install.log
    - iamready check openshift-aws

- id: web-identity
  cloud: aws
  phrases: [WebIdentityErr, InvalidIdentityToken]
  about: A pod could not exchange its service account's token for a role (WebIdentityErr)
  advice: >-
    The reason follows "caused by". The role's trust policy must name the cluster's OIDC provider, which must exist in
    IAM, and this namespace and service account; the role's permissions play no part yet.
  commands:
    - aws iam get-role --role-name ROLE --query Role.AssumeRolePolicyDocument
    - aws iam list-open-id-connect-providers

- id: kubernetes-unauthorized
  phrases:
    - You must be logged in to the server
    - the server has asked for the client to provide credentials
    - ": Unauthorized"
  unless: [Unauthorized Exception, Unauthorized operation, "401"]
  about: The Kubernetes API server does not know the caller (Unauthorized)
  advice: >-
    No cloud permission cures this. On EKS the caller needs an access entry, or a line in the aws-auth ConfigMap with
    the role's own ARN: one with a path, or an assumed-role ARN, never matches. The authenticator's log in CloudWatch
    names the ARN that it saw.
  commands:
    - aws sts get-caller-identity
    - aws eks list-access-entries --cluster-name CLUSTER
    - kubectl -n kube-system get configmap aws-auth -o yaml | iamready check -f -

- id: image-pull-unauthorized
  phrases: [failed to fetch anonymous token, failed to fetch oauth token]
  near: ["401", "403"]
  about: A node was refused an image
  advice: >-
    On AKS, images are pulled by the kubelet identity, not the cluster's, and that is the one that needs AcrPull on the
    registry. A misspelled image name gives the same error.
  commands:
    - az aks check-acr --resource-group GROUP --name CLUSTER --acr REGISTRY.azurecr.io

- id: volume-key
  cloud: aws
  phrases: [InvalidKMSKey.InvalidState, Client error on launch]
  about: An instance stopped while it was starting
  advice: >-
    Whoever launched it may not be allowed to use the KMS key of its volumes, or the key is disabled. Only CloudTrail
    has the denial.
  log_commands:
    - aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventSource,AttributeValue=kms.amazonaws.com --max-items 200

- id: gateway-forbidden
  cloud: azure
  phrases: [ErrorApplicationGatewayForbidden, "App Gateway config: 403"]
  about: The Application Gateway ingress controller was refused its gateway
  advice: >-
    Azure's error follows in the controller's log. The add-on runs as its own managed identity, which needs Contributor
    on the gateway and Reader on its resource group.
  log_commands:
    - kubectl -n kube-system logs deployment/ingress-appgw-deployment
