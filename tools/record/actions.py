"""The IAM action that authorizes a call."""

import functools
import json
import zipfile
from pathlib import Path

from .calls import Call

ACTION_TABLE = Path(__file__).resolve().parents[2] / "data" / "aws-actions.zip"

# Elsewhere, IAM's prefix is the name that requests are signed for.
PREFIXES = {"monitoring": "cloudwatch"}
NEED_NO_PERMISSION = {"sts:GetCallerIdentity"}

# S3's settings that IAM knows by another name.
S3_SETTINGS = {
    "BucketAccelerateConfiguration": "AccelerateConfiguration",
    "BucketAnalyticsConfiguration": "AnalyticsConfiguration",
    "BucketCors": "BucketCORS",
    "BucketEncryption": "EncryptionConfiguration",
    "BucketIntelligentTieringConfiguration": "IntelligentTieringConfiguration",
    "BucketInventoryConfiguration": "InventoryConfiguration",
    "BucketLifecycle": "LifecycleConfiguration",
    "BucketLifecycleConfiguration": "LifecycleConfiguration",
    "BucketMetricsConfiguration": "MetricsConfiguration",
    "BucketNotificationConfiguration": "BucketNotification",
    "BucketOwnershipControls": "BucketOwnershipControls",
    "BucketReplication": "ReplicationConfiguration",
    "BucketTagging": "BucketTagging",
    "ObjectLockConfiguration": "BucketObjectLockConfiguration",
    "PublicAccessBlock": "BucketPublicAccessBlock",
}
RENAMED = {
    "s3:DeleteObjects": "DeleteObject",
    "s3:HeadBucket": "ListBucket",
    "s3:HeadObject": "GetObject",
    "s3:ListObjectVersions": "ListBucketVersions",
    "s3:ListObjectsV2": "ListBucket",
    "budgets:CreateBudget": "ModifyBudget",
    "budgets:DeleteBudget": "ModifyBudget",
    "budgets:DescribeBudget": "ViewBudget",
    "budgets:DescribeNotificationsForBudget": "ViewBudget",
    "cloudfront:CreateDistributionWithTags": "CreateDistribution",
} | {
    # Deleting one of these settings takes the permission to put it.
    f"s3:{verb}{setting}": f"{'Get' if verb == 'Get' else 'Put'}{name}"
    for setting, name in S3_SETTINGS.items()
    for verb in ("Get", "Put", "Delete")
}


@functools.cache
def actions_of(prefix: str) -> dict[str, str]:
    with zipfile.ZipFile(ACTION_TABLE) as archive:
        return {action[0].lower(): action[0] for action in json.loads(archive.read(prefix))["actions"]}


def checked(action: str) -> str:
    """The action as AWS's table spells it."""
    prefix, _, name = action.partition(":")
    if name.lower() not in actions_of(prefix):
        raise ValueError(f"AWS's table has no {action}: give the operation's action in RENAMED")
    return f"{prefix}:{actions_of(prefix)[name.lower()]}"


def prefix_of(call: Call) -> str:
    return PREFIXES.get(call.service, call.service)


def action_of(call: Call) -> str | None:
    if call.name in NEED_NO_PERMISSION:
        return None
    if call.service == "apigateway":
        return checked(f"apigateway:{call.method}")
    name = RENAMED.get(call.name, call.origin.operation)
    if call.service == "s3" and name == "DeleteObject" and ("versionId" in call.query or "<VersionId>" in call.body):
        name = "DeleteObjectVersion"
    return checked(f"{prefix_of(call)}:{name}")
