//! Fitting a need's pattern to a resource type's format, to find the ARNs that could really be meant.

use super::arn::{Arn, Place};
use super::shape::{Class, Shape, Token};
use super::table::ResourceType;
use crate::model::Glob;

/// How EC2 ids start, by resource type. Policies such as `instance/i-*` rely on it.
const ID_PREFIXES: [(&str, &str); 24] = [
    ("capacity-reservation", "cr-"),
    ("carrier-gateway", "cagw-"),
    ("dedicated-host", "h-"),
    ("dhcp-options", "dopt-"),
    ("egress-only-internet-gateway", "eigw-"),
    ("elastic-ip", "eipalloc-"),
    ("fleet", "fleet-"),
    ("image", "ami-"),
    ("instance", "i-"),
    ("internet-gateway", "igw-"),
    ("launch-template", "lt-"),
    ("natgateway", "nat-"),
    ("network-acl", "acl-"),
    ("network-interface", "eni-"),
    ("route-table", "rtb-"),
    ("security-group", "sg-"),
    ("security-group-rule", "sgr-"),
    ("snapshot", "snap-"),
    ("spot-instances-request", "sir-"),
    ("subnet", "subnet-"),
    ("transit-gateway", "tgw-"),
    ("volume", "vol-"),
    ("vpc", "vpc-"),
    ("vpc-endpoint", "vpce-"),
];

/// The ARNs that both a need's pattern and a resource type admit.
pub struct Fit {
    /// The pattern narrowed to this type, such as `arn:aws:ec2:eu-west-1:111122223333:instance/*`.
    pub pattern: String,
    pub shape: Shape,
}

/// The ARNs that fit both the pattern and the type. A wildcard region or account is taken to be the deployment's.
pub fn fit(pattern: &str, kind: &ResourceType, place: &Place) -> Option<Fit> {
    let pattern = Arn::padded(if pattern == "*" { "arn" } else { pattern })?;
    kind.formats
        .iter()
        .find_map(|format| fit_format(pattern, Arn::parse(format)?, &kind.name, place))
}

fn fit_format(pattern: Arn<'_>, format: Arn<'_>, type_name: &str, place: &Place) -> Option<Fit> {
    // Most pairs differ before either has a wildcard, and that is cheap to see.
    let starts = pattern.resource.bytes().zip(format.resource.bytes());
    let mut fixed = starts
        .take_while(|(own, its)| !matches!(own, b'*' | b'?') && !matches!(its, b'*' | b'?' | b'$'));
    if fixed.any(|(own, its)| own != its) || !matches(pattern.service, format.service) {
        return None;
    }
    // With neither region nor account, `arn:aws:s3:::*` is buckets and objects, never access points.
    if pattern.region.is_empty()
        && pattern.account.is_empty()
        && format.region.contains('$')
        && format.account.contains('$')
    {
        return None;
    }
    let (own, holes) = (Shape::glob(pattern.resource), holes(format.resource));
    // Either side's wildcard may swallow the other's separator. `layer:*:*` must not become `layer:*:*:*`.
    let mut resource = [own.overlap(&holes)?, holes.overlap(&own)?]
        .into_iter()
        .min_by_key(|shape| shape.0.len())?;
    for token in &mut resource.0 {
        // The last hole took the pattern's own colons (a Lambda alias); what is still open holds none.
        if let Token::One(class) | Token::Run(class) = token {
            *class = Class::Path.min(*class);
        }
    }
    let mut head = Shape::default();
    head.push_text("arn:");
    head.0.extend(
        field(
            pattern.partition,
            "${Partition}",
            Some(&place.partition),
            Class::Region,
        )?
        .0,
    );
    head.push_text(&format!(":{}:", format.service));
    head.0.extend(
        field(
            pattern.region,
            format.region,
            place.region.as_ref(),
            Class::Region,
        )?
        .0,
    );
    head.push_text(":");
    head.0.extend(
        field(
            pattern.account,
            format.account,
            place.account.as_ref(),
            Class::Account,
        )?
        .0,
    );
    head.push_text(":");

    let pattern = head.to_glob() + &resource.to_glob();
    let with_id = ec2_id(format.service, type_name).and_then(|id| resource.overlap(&id));
    head.0.extend(with_id.unwrap_or(resource).0);
    Some(Fit {
        pattern,
        shape: head,
    })
}

fn field(pattern: &str, format: &str, known: Option<&String>, class: Class) -> Option<Shape> {
    let fits = |text: &str| matches(pattern, text).then(|| Shape::glob(text));
    if !format.contains(['$', '*']) {
        fits(format)
    } else if !pattern.contains(['*', '?']) {
        Some(Shape::glob(pattern))
    } else {
        known
            .and_then(|known| fits(known))
            .or_else(|| Shape::glob(pattern).overlap(&Shape(vec![Token::Run(class)])))
    }
}

/// Most fields have no wildcard, and are not worth compiling.
fn matches(pattern: &str, text: &str) -> bool {
    if pattern.contains(['*', '?']) {
        Glob::new(pattern).matches(text)
    } else {
        pattern == text
    }
}

/// A format's resource part, with a wildcard for each `${Hole}`.
fn holes(format: &str) -> Shape {
    let mut parts = format.split("${");
    let mut shape = Shape::glob(parts.next().unwrap_or_default());
    for (name, after) in parts.filter_map(|part| part.split_once('}')) {
        // Were these to take a slash, an object would pass for a bucket and an ALB for a classic load balancer.
        let is_one_segment = matches!(
            name,
            "BucketName" | "LoadBalancerName" | "AccessPointName" | "TableName" | "RuleName"
        );
        shape.0.push(Token::Run(match after.chars().next() {
            _ if is_one_segment => Class::Segment,
            None => Class::Any,
            Some(':') => Class::Path,
            Some(_) => Class::Segment,
        }));
        shape.0.extend(Shape::glob(after).0);
    }
    shape
}

fn ec2_id(service: &str, type_name: &str) -> Option<Shape> {
    let (_, prefix) = ID_PREFIXES
        .iter()
        .find(|(name, _)| service == "ec2" && *name == type_name)?;
    let mut shape = Shape::glob(&format!("{type_name}/{prefix}"));
    shape.0.push(Token::Run(Class::Hex));
    Some(shape)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aws::shape::Sample;
    use crate::aws::table;

    fn witnesses(action: &str, pattern: &str) -> Vec<String> {
        let place = Place::new(None, Some("eu-west-1".into()), Some("111122223333".into()));
        let fits = table::action(action)
            .unwrap()
            .types
            .iter()
            .filter_map(|kind| fit(pattern, kind, &place));
        fits.map(|fit| fit.shape.sample(Sample::First)).collect()
    }

    #[test]
    fn witnesses_have_real_prefixes_and_formats() {
        assert_eq!(
            witnesses("ec2:RunInstances", "arn:*:ec2:*:*:image/*"),
            ["arn:aws:ec2:eu-west-1::image/ami-0123456789abcdef0"]
        );
        assert_eq!(
            witnesses("ec2:TerminateInstances", "*"),
            ["arn:aws:ec2:eu-west-1:111122223333:instance/i-0123456789abcdef0"]
        );
        assert_eq!(
            witnesses("iam:PassRole", "arn:aws:iam::*:role/*.tkg"),
            ["arn:aws:iam::111122223333:role/x7sample.tkg"]
        );
    }

    #[test]
    fn a_concrete_arn_is_used_as_it_is() {
        for (action, arn) in [
            (
                "lambda:InvokeFunction",
                "arn:aws:lambda:us-east-1:123456789012:function:billing:canary",
            ),
            ("iam:GetPolicy", "arn:aws:iam::aws:policy/service-role/X"),
            (
                "ec2:TerminateInstances",
                "arn:aws:ec2:us-east-1:123456789012:instance/odd",
            ),
        ] {
            assert_eq!(witnesses(action, arn), [arn]);
        }
    }

    #[test]
    fn types_are_told_apart() {
        assert!(witnesses("s3:GetObject", "arn:aws:s3:::bucket").is_empty());
        assert!(witnesses("s3:ListBucket", "arn:aws:s3:::bucket/*").is_empty());
        assert!(witnesses("ec2:TerminateInstances", "arn:aws:ec2:*:*:volume/*").is_empty());
        assert_eq!(
            witnesses(
                "elasticloadbalancing:AddTags",
                "arn:aws:elasticloadbalancing:*:*:loadbalancer/app/*"
            )
            .len(),
            1
        );
    }
}
