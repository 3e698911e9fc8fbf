"""What AWS asks of a caller beyond the call's own action. These are rules applied to requests, not measurements."""

import re

from .actions import actions_of, checked, prefix_of
from .calls import Call

# A service's action for tagging is the first of these that it has.
TAGGING = ["TagResource", "CreateTags", "AddTagsToResource", "AddTags", "TagQueue", "CreateOrUpdateTags"]
OTHER_TAGGING = {
    "acm": "AddTagsToCertificate",
    "firehose": "TagDeliveryStream",
    "kinesis": "AddTagsToStream",
}
CREATES = re.compile(
    r"(?!Create(OrUpdate)?Tags)(Create|Allocate|Run|Register|Request|Import|Authorize|Put(?!.*Tagging))"
)
TAG_PARAMETER = re.compile(r"(^|\.)(tags|taglist|tag|\w+Tags)(\.|$)", re.IGNORECASE)
ROLE_ARN = re.compile(r"arn:aws:iam::\d+:role/\S+")
# These name a role as a principal or a subject, and do not hand it to a service.
PASS_NO_ROLE = {"eks:CreateAccessEntry", "kms:CreateGrant"}


def implied_by(call: Call) -> set[str]:
    parameters = call.parameters()
    found = tagging(call, parameters)
    if passes_role(call, parameters):
        found.add("iam:PassRole")
    keys = " ".join(parameters).lower()
    if call.name == "eks:CreateCluster" and "keyarn" in keys:
        found |= {"kms:CreateGrant", "kms:DescribeKey"}
    if call.name in ("eks:CreateNodegroup", "autoscaling:CreateAutoScalingGroup") and "launchtemplate" in keys:
        found.add("ec2:RunInstances")
    if call.service == "rds" and parameters.get("ManageMasterUserPassword") == "true":
        found |= {"secretsmanager:CreateSecret", "secretsmanager:TagResource", "kms:DescribeKey"}
    if call.headers.get("x-amz-bucket-object-lock-enabled") == "true":
        found |= {"s3:PutBucketObjectLockConfiguration", "s3:PutBucketVersioning"}
    return {checked(action) for action in found}


def tagging(call: Call, parameters: dict[str, str]) -> set[str]:
    operation, prefix = call.origin.operation, prefix_of(call)
    if call.name == "s3:PutObject":
        return {"s3:PutObjectTagging"} if call.headers.get("x-amz-tagging") else set()
    # The tags in a launch template's data are for the instances that it launches later.
    own = [key for key in parameters if not key.startswith("LaunchTemplateData")]
    if not CREATES.match(operation) or not any(TAG_PARAMETER.search(key) for key in own):
        return set()
    if prefix == "iam":
        return {f"iam:Tag{operation.removeprefix('Create')}"}
    names = [OTHER_TAGGING[prefix]] if prefix in OTHER_TAGGING else TAGGING
    return set([f"{prefix}:{name}" for name in names if name.lower() in actions_of(prefix)][:1])


def passes_role(call: Call, parameters: dict[str, str]) -> bool:
    if call.service == "iam":
        return call.origin.operation == "AddRoleToInstanceProfile"
    if call.name in PASS_NO_ROLE or call.origin.operation.startswith(("Get", "List", "Describe", "Delete")):
        return False
    if any(key.startswith("IamInstanceProfile") for key in parameters):
        return True
    return any(ROLE_ARN.fullmatch(value) for value in parameters.values())
